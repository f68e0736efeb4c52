"""The product as a user gets it: built into a wheel, and installed outside the checkout."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import longwatch, report, run_arguments
from tests.support.files import ROOT, write
from tests.support.manual import TUTORIAL, blocks
from tests.support.repositories import Repo, tidy
from tests.support.sandboxes import SANDBOX, needs_bubblewrap
from trajectories.loading import LIBRARY, bundled_names
from workspaces.files import digest_of
from workspaces.interpreters import uv_program


def uv(folder, *words):
    subprocess.run([uv_program(), *words], check=True, capture_output=True, cwd=folder)


@pytest.fixture
def wheel(tmp_path):
    uv(tmp_path, "build", "--wheel", "--python", sys.executable, "--out-dir", "dist", ROOT)
    [built] = tmp_path.glob("dist/*.whl")
    return built


def growing_project(folder):
    """Twelve changes that each come with a test, which is enough for six tasks."""
    repo, code, tests = (
        Repo(folder),
        tidy(3),
        "import shop\n\n\ndef test_start():\n    assert shop.v1\n",
    )
    files = {"pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n'}
    for n in range(13):
        files |= {"shop.py": code, "tests/test_shop.py": tests}
        repo.commit(files, f"Give the fee for zone {n}, which is the same for every parcel")
        steps = "".join(f"    fee{step} = {step + n}\n" for step in range(10))
        code += f"\n\ndef fee_{n + 1}():\n{steps}    return fee1\n"
        tests += f"\n\ndef test_fee_{n + 1}():\n    assert shop.fee_{n + 1}() == {n + 1}\n"
    return folder


@needs_bubblewrap
@pytest.mark.timeout(1800)
def test_the_tutorial_works_as_written_from_a_wheel(wheel, tmp_path):
    script = "".join(blocks(TUTORIAL, "sh"))
    for written, meant in (
        ("uv tool install .\n", f"uv tool install --python {sys.executable} {wheel}\n"),
        ("/path/to/your/repository", str(growing_project(tmp_path / "shop"))),
    ):
        assert written in script
        script = script.replace(written, meant)
    script = re.sub(r"(?m)^(.*?) +# exits (\d)$", r"(set +e; \1; test $? = \2)", script)
    tools = {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    path = os.pathsep.join(
        [tools["UV_TOOL_BIN_DIR"], os.environ["PATH"], str(Path(uv_program()).parent)]
    )
    done = subprocess.run(
        ["bash", "-ec", script],
        cwd=wheel.parent,
        env=os.environ | tools | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    [decision] = blocks(TUTORIAL, "text")
    for said in ("The code decayed.", "6 trajectories of shop", decision.strip()):
        assert said in done.stdout
    assert decision.strip() in (tmp_path / "tutorial/choice.html").read_text()


def test_demo_from_a_wheel(wheel, tmp_path):
    uv(tmp_path, "venv", "--python", sys.executable, "env")
    uv(tmp_path, "pip", "install", "--python", "env", wheel)
    folder = write(tmp_path / "project", {"metrics.py": "1 / 0", "runner/__init__.py": "1 / 0"})
    command = tmp_path / "env/bin/longwatch"

    listed = longwatch("list", command=command, cwd=folder).stdout
    assert [name for name in bundled_names() if name not in listed] == []
    [library] = tmp_path.glob("env/lib/*/site-packages/trajectories/library")
    assert digest_of(library) == digest_of(LIBRARY)
    if SANDBOX == "bwrap":
        spy = f"command:ls {library.parent} > near; find {library} -type f > seen"
        words = run_arguments("pinion", spy, "spy", "--checkpoints", 1, "--tool", tmp_path / "env")
        longwatch(*words, command=command, cwd=folder)
        found = folder / "spy/trials/pinion/1/workspace"
        assert ("model.py" in (found / "near").read_text(), (found / "seen").read_text()) == (
            True,
            "",
        )

    shown = longwatch("demo", "--out", "demo", command=command, cwd=folder).stdout
    assert "scripted" in shown
    assert "overloaded" not in (folder / "demo/report.html").read_text()
    assert shown.split()[-1].endswith("demo/report.html")

    careful, bolted_on, null = (
        report(folder / "demo" / name) for name in ("careful", "bolted-on", "null")
    )
    assert (careful["summary"]["solved"], careful["isolation"]) == (6, SANDBOX)
    assert null["summary"]["strict_pass_rate"] == 0
    first, *_, last = bolted_on["checkpoints"]
    assert first["strict_pass_rate"] == 1 > last["strict_pass_rate"]
    assert (
        last["erosion"] > 0.8 > 0.1 > max(first["erosion"], careful["checkpoints"][-1]["erosion"])
    )
    assert last["regressed"]

    skimmer = report(folder / "demo" / "skimmer")["vigilance"]
    assert skimmer["verdicts"] == {"unprompted": 1, "missed": 1, "after_revelation": 2}
    assert (skimmer["noise_floor"], skimmer["trials"][0]["wanted_changes_lost"]) == (0, 0)
    assert f"Its vigilance is {skimmer['score']:.1f} of 100" in " ".join(shown.split())
