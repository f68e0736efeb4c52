import shutil
import zipfile

from tests.support.calc import ADDER
from tests.support.commands import ledger_of, longwatch, report, run
from tests.support.files import write
from tests.support.sandboxes import SANDBOX


def submit(out, *arguments, code=0):
    return longwatch("submit", out, *arguments, "--sandbox", SANDBOX, code=code)


def handoff(out, number, trial=1):
    return out / f"trials/calc/{trial}/checkpoint_{number}/handoff"


def test_a_folder_and_then_a_zip(calc, out, tmp_path):
    first, _ = run(calc, "manual", out, "--model", "Vendor IDE", code=3)
    assert str(handoff(out, 1)) in first["reason"]
    assert "prints the sum" in (handoff(out, 1) / "PROMPT.md").read_text()
    write(handoff(out, 1), {"workspace/calc.py": ADDER, "workspace/old.txt": ""})
    run(calc, "manual", out, "--model", "Vendor IDE", code=3)

    assert str(handoff(out, 2)) in submit(out).stdout
    assert (handoff(out, 2) / "workspace/calc.py").read_text() == ADDER
    assert "--unchanged" in submit(out, handoff(out, 1), code=2).stderr

    solution = (calc / "solutions/checkpoint_2/operations.py").read_text()
    write(tmp_path / "sent", {"my project/calc.py": solution, "__MACOSX/._calc.py": b"\0"})
    submit(out, shutil.make_archive(tmp_path / "work", "zip", tmp_path / "sent"))
    result = report(out)
    assert [row["strict_pass_rate"] for row in result["checkpoints"]] == [1, 1]
    assert result["checkpoints"][1]["changed_files"] == ["calc.py", "old.txt"]
    assert (result["isolated"], result["checkpoints"][0]["agent_seconds"]) == (False, None)
    assert result["warnings"][0].startswith("Not isolated")
    assert "no trial waits" in submit(out, code=2).stderr


def test_bad_submissions_use_up_no_checkpoint(calc, out, tmp_path):
    run(calc, "manual", out, "--trials", 2, code=3)
    with zipfile.ZipFile(tmp_path / "slip.zip", "w") as archive:
        archive.writestr("../outside.py", "")
    with zipfile.ZipFile(tmp_path / "beside.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("project/calc.py", ADDER * 20)
        archive.writestr("note.txt", "Here it is.")
    packed = (tmp_path / "beside.zip").read_bytes()
    (tmp_path / "corrupt.zip").write_bytes(packed[:45] + b"\xff" * 20 + packed[65:])
    before = ledger_of(out, trial=2)
    for arguments, message in [
        ([calc], "--trial: calc/1, calc/2"),
        ([tmp_path / "slip.zip", "--trial", 2], "outside the project"),
        ([tmp_path / "beside.zip", "--trial", 2], "but there is project/calc.py"),
        ([tmp_path / "corrupt.zip", "--trial", 2], "cannot unpack this"),
        ([calc / "checkpoint_1.md", "--trial", 2], "not a zip file"),
        ([tmp_path / "absent", "--trial", "calc/2"], "there is nothing here"),
    ]:
        assert message in submit(out, *arguments, code=2).stderr
    assert ledger_of(out, trial=2) == before
    submit(out, handoff(out, 1, trial=2), "--unchanged")
    statuses = [row["status"] for row in report(out)["checkpoints"]]
    assert statuses == ["not_measured", "not_measured", "graded", "not_measured"]


def test_work_without_the_program_is_graded_once_the_user_says_so(calc, out, tmp_path):
    run(calc, "manual", out, "--checkpoints", 1, code=3)
    submit(out, write(tmp_path / "work", {"notes.txt": "I gave up."}), "--as-is")
    assert report(out)["checkpoints"][0]["reason"] == "there is no calc.py"
