"""The product as a user gets it: built into a wheel, and installed outside the checkout."""

import subprocess
import sys

from tests.support.commands import longwatch, report, run_arguments
from tests.support.files import ROOT, write
from tests.support.sandboxes import SANDBOX
from trajectories.loading import LIBRARY, bundled_names
from workspaces.files import digest_of
from workspaces.interpreters import uv_program


def test_demo_from_a_wheel(tmp_path):
    def uv(*words):
        subprocess.run([uv_program(), *words], check=True, capture_output=True, cwd=tmp_path)

    uv("build", "--wheel", "--python", sys.executable, "--out-dir", "dist", ROOT)
    uv("venv", "--python", sys.executable, "env")
    uv("pip", "install", "--python", "env", *tmp_path.glob("dist/*.whl"))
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
    assert f"Vigilance: {skimmer['score']:.1f} of 100" in shown
