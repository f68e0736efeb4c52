"""A large tree's findings are stored once, and read back whole."""

from metrics import measure
from runner.store.folders import RunFolder
from tests.support.commands import ledger_of
from tests.support.files import write
from tests.support.ledgers import Step, build_run

FLAGGED = "go(a == True)\n"
STARTER = {"a.py": FLAGGED, "large.py": FLAGGED * 600, "z.py": FLAGGED}
CHANGES = [{"a.py": FLAGGED * 2}, {"z.py": "pass\n", "m.py": FLAGGED}, {}]


def test_only_the_findings_of_changed_files_are_stored_again(out, tmp_path):
    build_run(out, {"calc": [[Step("p", files) for files in CHANGES]]}, starter=STARTER)
    lines = [line for line in ledger_of(out) if line["kind"] == "source"]
    assert [len(line["strict"]["findings"]) for line in lines] == [602, 2, 1, 0]
    sources = RunFolder(out).trial("calc", 1).ledger().sources
    for number, files in enumerate([STARTER, *CHANGES]):
        code = write(tmp_path / "code", files)
        assert sources[number].strict == measure(code, workspace=True)
        assert sources[number].scbench == measure(code, profile="scbench")
