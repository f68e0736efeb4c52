"""What a Python project declares, whichever tool it is made with."""

import pytest

from tests.support.files import write
from workspaces.runtimes.python.project import Project

DECLARATIONS = {
    "uv": {
        "pyproject.toml": """\
        [project]
        name = "calc"
        dependencies = ["six>=1.15,<2"]
        optional-dependencies.extra = ["mock"]
        [dependency-groups]
        dev = ["ruff", {include-group = "tests"}]
        tests = ["calc[extra]", {include-group = "dev"}]
        docs = ["jinja2"]
        """
    },
    "poetry": {
        "pyproject.toml": """\
        [tool.poetry]
        name = "calc"
        [tool.poetry.dependencies]
        python = "^3.9"
        six = "^1.15"
        rich = {version = "*", optional = true}
        [tool.poetry.group.dev.dependencies]
        mock = "*"
        Sphinx = "^4"
        local = {path = "../local"}
        """
    },
    "setup.py": {
        "setup.py": "NEEDS = ['six>=1.15,<2']\n"
        "setup(name='calc', version=read(), install_requires=NEEDS, "
        "extras_require={'test': ['mock']})"
    },
    "setup.cfg": {
        "setup.cfg": "[metadata]\nname = calc\n[options]\ninstall_requires =\n  six>=1.15,<2\n"
        "[options.extras_require]\ntesting = mock\n"
    },
    "pip": {
        "setup.py": "setup(name='calc')",
        "requirements.txt": "\ufeffsix>=1.15,<2  # why\r\n-e .\r\n",
        "requirements/tests.txt": "-r more.txt\nmypy\n",
        "requirements/more.txt": "mock \\\n  --hash=sha256:00\n",
    },
}


@pytest.mark.parametrize("tool", DECLARATIONS)
def test_each_tools_files_say_the_same(tmp_path, tool):
    project = Project(write(tmp_path, DECLARATIONS[tool]))
    assert (project.name, project.dependencies) == ("calc", ["six>=1.15,<2"])
    assert set(project.test_dependencies) == {"mock"}


@pytest.mark.parametrize(
    ("poetry", "standard"),
    [
        ('"^0.2.3"', "a>=0.2.3,<0.3"),
        ('"~1.2.3"', "a>=1.2.3,<1.3"),
        ('"1.2"', "a==1.2"),
        ('">= 1, < 3"', "a>=1,<3"),
        ('{version = "^1", extras = ["b"]}', "a[b]>=1,<2"),
        ('{version = "*", python = "<3.8"}', "a; (python_version < '3.8')"),
    ],
)
def test_poetrys_constraints_become_standard_ones(tmp_path, poetry, standard):
    write(tmp_path, {"pyproject.toml": f"[tool.poetry.dependencies]\na = {poetry}\n"})
    assert Project(tmp_path).dependencies == [standard]


@pytest.mark.parametrize(
    ("file", "needs"), [("uv.lock", '[{name = "B_b"}]'), ("poetry.lock", '{B_b = "*"}')]
)
def test_a_lock_pins_only_what_is_needed(tmp_path, file, needs):
    entries = [f'name = "a"\ndependencies = {needs}', 'name = "b-b"', 'name = "unused"']
    write(tmp_path, {file: "".join(f'[[package]]\nversion = "1"\n{each}\n' for each in entries)})
    assert Project(tmp_path).locked_versions(["A>0"]) == ["a==1", "b-b==1"]


def test_files_that_make_no_sense_declare_nothing(tmp_path):
    files = {"pyproject.toml": "project = 3\ntool = []", "setup.py": "setup(", "setup.cfg": "]"}
    project = Project(write(tmp_path, files))
    assert (project.name, project.dependencies, project.test_dependencies) == (None, [], [])
