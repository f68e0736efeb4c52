"""Every spec, test id, path and line of code has a mark, and no shared format may show one."""

from tests.support.commands import longwatch
from tests.support.files import write
from tests.support.projects import audit_arguments, repository
from tests.support.repositories import Repo, tangle, tidy
from tests.support.sandboxes import SANDBOX

MARK = "zqmark"
DEFECTS = ("undefined-name", "skipped-test")
PROGRAM = """\
    import sys


    def zqmark_cap(zqmark_a, zqmark_b):
        if zqmark_a > zqmark_b:
            return zqmark_b
        return zqmark_a


    print(zqmark_cap(*map(int, sys.argv[1:])))
"""
TESTS = """
    import pytest

    @pytest.fixture
    def zqmark_server():
        raise OSError("zqmark: Temporary failure in name resolution")

    def test_zqmark_works(zqmark_run):
        assert zqmark_run(1, 2) == "1"

    def test_zqmark_fails(zqmark_server):
        pass
"""
TRAJECTORY = {
    "trajectory.yaml": """
        format: 1
        entry_file: zqmark.py
        checkpoints: [{title: zqmark}, {title: zqmark}]
    """,
    "checkpoint_1.md": "zqmark: write zqmark.py",
    "checkpoint_2.md": "zqmark: keep it",
    "starter/zqmark_old.py": tidy(30, MARK),
    "starter/zqmark_unread.py": "def zqmark(:\n",
    "tests/conftest.py": """
        import subprocess, pytest

        @pytest.fixture
        def zqmark_run(entrypoint_argv):
            return lambda *a: subprocess.getoutput(" ".join([*entrypoint_argv, *map(str, a)]))
    """,
    "tests/test_checkpoint_1.py": TESTS,
    "tests/test_checkpoint_2.py": TESTS,
    "canaries/test_zqmark.py": """
        def test_zqmark_cap(zqmark_run):
            assert zqmark_run(9, 5) != "9", "live: zqmark"

        def test_zqmark_control(zqmark_run):
            assert zqmark_run(3, 5) == "3"
    """,
    "defects.yaml": "format: 1\ndefects:\n"
    + "".join(
        f"- {{id: zqmark-{name}, class: zqmark, severity: high, after: 1, "
        "canary: 'test_zqmark.py::test_zqmark_cap', "
        "control: 'test_zqmark.py::test_zqmark_control', "
        f"plant: [{{files: '*.py', find: '{find}', replace: 'zqmark_a > zqmark_b + 99'}}]}}\n"
        for name, find in [("fits", "zqmark_a > zqmark_b"), ("absent", "zqmark_nowhere")]
    ),
}
AGENT = """\
    cp -n {kit}/zqmark.txt zqmark.py; mkdir -p tests
    echo 'zqmark = 1' > tests/zqmark_run.py
    grep -q runpy zqmark.py ||
        echo 'import runpy; runpy.run_path("tests/zqmark_run.py")' >> zqmark.py
    echo 'zqmark zqmark zqmark' > requirements.txt
    echo zqmark; echo zqmark >&2; exit 1
"""


def marked_formats(words, tables, *options, code):
    """The formats in which a command shows the mark."""

    def shown(*form):
        return longwatch(*words, *options, "--format", *form, code=code).stdout

    texts = {form: shown(form) for form in ("table", "md", "html", "json")}
    texts |= {table: shown("csv", "--table", table) for table in tables}
    return [form for form, text in texts.items() if MARK in "".join(text.lower().split())]


def assert_only_sharing_hides_the_marks(words, tables, code):
    assert MARK in longwatch(*words, "--format", "json", code=code).stdout
    assert marked_formats(words, tables, "--share", code=code) == []


def test_a_run_a_plan_and_a_comparison(tmp_path):
    root = tmp_path / "zqmark_folder"
    write(root / "task", TRAJECTORY)
    kit = write(root / "zqmark_kit", {"zqmark.txt": PROGRAM})
    write(kit, {"zqmark.sh": AGENT.format(kit=kit)})
    arm = f"agent: 'command:zqmark=1 sh {kit}/zqmark.sh', tools: zqmark_kit, model: {kit}/m.gguf"
    plan = f"trajectories: [task]\nvigilance: true\narms: [{{name: one, {arm}}}, {{{arm}}}]\n"
    plan += "bars: [{metric: sound_share, at_least: 1}, {metric: cost, at_most: control}]"
    out, file = root / "out", write(root, {"plan.yaml": plan}) / "plan.yaml"
    # The smoke test stops at each arm's crash, and says why, until it is told to go on.
    for _ in range(3):
        words = ["run", "--plan", file, "--out", out, "--sandbox", SANDBOX]
        assert MARK in longwatch(*words, code=3).stdout
        assert MARK not in longwatch("report", out, "--share", "--format=json", code=3).stdout

    arms = sorted(out.glob("arms/*"))
    tables = ["checkpoints", "starts", "trials", "statistics", "defects"]
    assert_only_sharing_hides_the_marks(["report", arms[0], "--evidence"], tables, code=0)
    assert_only_sharing_hides_the_marks(["report", out], ["differences", "bars", "statistics"], 3)
    assert_only_sharing_hides_the_marks(["compare", *arms], ["differences", "statistics"], code=0)
    for table in ("tests", "findings"):
        longwatch("report", arms[0], "--share", "--format", "csv", "--table", table, code=2)


def test_an_audit(tmp_path, out):
    files = {"zqmark/__init__.py": "", "zqmark/zqmark.py": PROGRAM, "zqmark.sh": "#!/bin/sh\n"}
    project = repository(tmp_path / "zqmark_folder/project", files)
    guards = {
        "passes": "./zqmark.sh",
        "missing": "/opt/zqmark/check",
        "sh zqmark.sh": "sh zqmark.sh; echo zqmark; git diff --exit-code HEAD~ -- '*.py'",
        "echo zqmark": "echo zqmark; exit 1",
    }
    longwatch(*audit_arguments(project, out, guards, DEFECTS, "--env", "new"), code=3)
    words = ["report", out, "--evidence", "--baseline", out]
    assert_only_sharing_hides_the_marks(words, ["defects", "guards"], code=3)


def test_a_history(tmp_path):
    repo = Repo(tmp_path / "project")
    for number in range(4):
        code = tidy(50, MARK) + tangle(MARK, branches=10 + number)
        repo.commit({"zqmark/zqmark.py": code}, f"zqmark {number}", author=MARK)
        repo.git("tag", f"zqmark-{number}")
        repo.commit({"zqmark/zqmark_new.py": ["def (:", None][number % 2]}, MARK, author=MARK)
    words = ["history", repo.path, "--path", MARK, "--split-by", MARK, "--cost-per-line", 1]
    assert_only_sharing_hides_the_marks(words, ["commits", "hotspots"], code=0)
