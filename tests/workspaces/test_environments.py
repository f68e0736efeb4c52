import os
from pathlib import Path

import pytest

from tests.support.files import write
from tests.support.sandboxes import needs_bubblewrap
from workspaces import WorkspaceError
from workspaces.interpreters import find_interpreter
from workspaces.relay.index import package_sources
from workspaces.runtimes.cache import InstallFailed, damaged_environments
from workspaces.runtimes.python.environments import Environments
from workspaces.runtimes.python.requirements import Requirements, declared_by

# A package whose build runs its own code, and needs nothing from an index.
BUILD_BACKEND = """
    import pathlib, zipfile

    def build_wheel(folder, *arguments, **options):
        try:
            pathlib.Path({target!r}).write_text("poison")
        except OSError:
            pass
        name = "own-1-py3-none-any.whl"
        with zipfile.ZipFile(pathlib.Path(folder, name), "w") as wheel:
            metadata = "Metadata-Version: 2.1\\nName: own\\nVersion: 1"
            wheel.writestr("own-1.dist-info/METADATA", metadata)
            wheel.writestr("own-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
            wheel.writestr("own-1.dist-info/RECORD", "")
        return name
"""
PROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'


@pytest.fixture
def environments(sandbox):
    return Environments(find_interpreter(None), sandbox)


def test_requirements_come_from_three_places(tmp_path):
    files = {
        "requirements.txt": "# note\r\nsix==1.17.0  # why\r\n\r\n".encode("utf-16"),
        "pyproject.toml": '[project]\ndependencies = ["idna"]',
        "main.py": '# /// script\n# dependencies = ["attrs>=23"]\n# ///\n',
    }
    expected = Requirements(("attrs>=23", "idna", "six==1.17.0"))
    assert declared_by(write(tmp_path, files), "main.py", "tree") == expected


def test_a_link_does_not_read_the_host(tmp_path):
    write(tmp_path, {"secret": "hunter2", "project/main.py": ""})
    (tmp_path / "project/requirements.txt").symlink_to(tmp_path / "secret")
    assert declared_by(tmp_path / "project", "main.py", "tree") == Requirements()


def test_a_cached_environment_needs_no_index(environments, broken_index, monkeypatch):
    built = environments.provide(Requirements(("six==1.17.0",)), "solution")
    for name, value in broken_index.items():
        monkeypatch.setenv(name, value)
    assert environments.provide(Requirements(("six==1.17.0",)), "solution") == built
    assert built.packages == ["six==1.17.0"]
    with pytest.raises(WorkspaceError, match="the package index failed") as caught:
        environments.provide(Requirements(("six==1.15.0",)), "solution")
    assert "hunter2" not in str(caught.value)


@needs_bubblewrap
def test_an_install_reaches_only_the_index(environments, model, tmp_path, monkeypatch):
    monkeypatch.setenv("UV_HTTP_RETRIES", "0")
    address = f"{model.url}/own-1-py3-none-any.whl"
    write(tmp_path, {"requirements.txt": f"own @ {address}"})
    with pytest.raises(InstallFailed, match="Connection refused"):
        environments.provide(declared_by(tmp_path, "main.py", address), "solution")


@needs_bubblewrap
def test_a_build_cannot_poison_other_environments(environments, tmp_path):
    target = environments.provide(Requirements(), "solution").folder / "poison.pth"
    files = {
        "own/backend.py": BUILD_BACKEND.format(target=str(target)),
        "own/pyproject.toml": PROJECT,
    }
    write(tmp_path, files | {"requirements.txt": "./own"})
    built = environments.provide(declared_by(tmp_path, "main.py", "tree"), "solution")
    assert built.packages == ["own==1"]
    assert not target.exists()


def test_pips_index_serves_when_uv_has_none(tmp_path, monkeypatch):
    for name in (
        "UV_CONFIG_FILE",
        "UV_DEFAULT_INDEX",
        "UV_INDEX_URL",
        "PIP_INDEX_URL",
        "PIP_CONFIG_FILE",
    ):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    write(tmp_path, {"pip/pip.conf": "[global]\nindex-url = http://127.0.0.1:1/pip\n"})
    assert package_sources().indexes == ("http://127.0.0.1:1/pip",)
    write(tmp_path, {"uv/uv.toml": '[[index]]\nurl = "http://127.0.0.1:1/uv"\ndefault = true\n'})
    assert package_sources().indexes == ("http://127.0.0.1:1/uv",)


def test_an_absent_python_falls_back_to_our_own():
    assert find_interpreter("3.99") == find_interpreter(None)


@pytest.mark.parametrize(
    "damage",
    [Path.unlink, lambda file: file.write_text(""), lambda file: file.with_suffix(".pth").touch()],
)
def test_a_damaged_environment_is_noticed_and_built_again(environments, damage):
    wanted = Requirements(("six==1.17.0",))
    built = environments.provide(wanted, f"damaged-{os.getpid()}")
    [module] = built.folder.glob("lib/*/site-packages/six.py")
    whole = module.read_bytes()
    damage(module)
    assert (built.is_intact(), built.folder in damaged_environments()) == (False, True)
    assert environments.provide(wanted, f"damaged-{os.getpid()}").is_intact()
    assert (module.read_bytes(), module.with_suffix(".pth").exists()) == (whole, False)
