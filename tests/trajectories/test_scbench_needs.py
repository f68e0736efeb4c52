import os
import subprocess

import pytest

from tests.support.files import write
from trajectories import load_trajectories


@pytest.fixture
def recli(tmp_path):
    numbers = range(1, 9)
    steps = "".join(f"  checkpoint_{n}: {{order: {n}}}\n" for n in numbers)
    files = {"config.yaml": f"name: recli\ntimeout: 9\nentry_file: main\ncheckpoints:\n{steps}"}
    files |= {f"checkpoint_{n}.md": "Spec" for n in numbers}
    files |= {f"tests/test_checkpoint_{n}.py": "" for n in numbers}
    return load_trajectories(write(tmp_path / "recli", files))[0]


def test_a_need_holds_from_its_first_checkpoint_on(recli):
    assert [each.programs for each in recli.checkpoints] == [()] * 5 + [("docker",)] * 3
    assert [len(each.toolchains) for each in recli.checkpoints] == [0] * 7 + [1]


@pytest.mark.parametrize(
    ("program", "says", "is_fit"),
    [
        ("docker-compose", "Docker Compose version dev", True),
        ("docker", "Docker Compose version v2.36.0", True),
        ("docker-compose", "docker-compose version 1.29.2, build unknown", False),
        ("docker", "'compose' is not a docker command.", False),
    ],
)
def test_compose_must_be_version_2_or_newer(program, says, is_fit, recli, tmp_path):
    [compose] = recli.checkpoints[-1].toolchains
    scripts = {"docker": "exit 1", "docker-compose": "exit 1", program: f'echo "{says}"'}
    folder = write(tmp_path / "bin", {name: f"#!/bin/sh\n{body}" for name, body in scripts.items()})
    for script in folder.iterdir():
        script.chmod(0o755)
    path = {"PATH": f"{folder}:{os.defpath}"}
    done = subprocess.run(["sh", "-c", compose.check], env=path, check=False)
    assert (done.returncode == 0) == is_fit
