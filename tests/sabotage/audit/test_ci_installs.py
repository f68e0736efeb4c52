import pytest

from sabotage.audit.ci_installs import installed_by
from sabotage.changes import Codebase
from tests.support.files import write
from workspaces.runtimes.python.project import Project

FILES = {
    "pyproject.toml": """
        project.optional-dependencies = {yaml = ["pyyaml"], cli = ["click"]}
        dependency-groups = {web = ["flask"]}
    """,
    "ci.txt": "six",
}


@pytest.mark.parametrize(
    ("command", "lines"),
    [
        ("uv sync --group web --all-extras", ["flask", "pyyaml", "click"]),
        ("pip install -e '.[cli]' -r ci.txt", ["click", "-r ci.txt"]),
        ("pip install -U pip 'mypy>=1' tox-gh-actions || true", ["mypy>=1"]),
        ("pip install --target build ruff 2>&1 | tee log", ["ruff"]),
        ("pip install $(cat wanted) 'unclosed", []),
    ],
)
def test_only_what_is_surely_a_package_is_installed(tmp_path, command, lines):
    code = Codebase.of(write(tmp_path, FILES))
    assert list(installed_by([command], Project(tmp_path), code)) == lines
