import pytest

from runner.audits.starting import open_target
from sabotage.audit.guards import load_guards
from tests.support.commands import longwatch
from tests.support.files import ALIASES, write
from tests.support.projects import PROJECT, audit, discovered, git, repository
from trajectories import TrajectoryError

PRE_COMMIT = """
    default_stages: [commit]
    repos:
      - repo: local
        hooks:
          - {id: lint, entry: ruff check}
          - {id: types, entry: mypy, stages: [pre-push, manual]}
          - {id: message, entry: gitlint, stages: [commit-msg]}
          - {id: site, entry: ./tools/docs.sh}
"""
WORKFLOW = """
    on: [push]
    env: {COLOUR: true, TOKEN: "${{ github.token }}"}
    jobs:
      test:
        strategy: {matrix: {folder: [src, docs]}}
        steps:
          - uses: actions/checkout@v4
          - uses: astral-sh/ruff-action@v3
          - uses: github/codeql-action/analyze@v3
          - run: pip install -e . && pip install ruff
          - name: Lint
            working-directory: src
            run: |
              python -m pip install --upgrade bandit
              poetry run bandit -r \\
                ${{ matrix.folder }}
          - run: make check
          - {run: make verify}
          - {run: mypy, continue-on-error: true}
          - {run: python build_site.py}
          - {run: pytest && twine upload dist/*}
          - {run: pytest, env: {KEY: "${{ secrets.KEY }}"}}
          - {run: "ruff check ${{ steps.changed.outputs.files }}"}
      ship:
        environment: production
        steps: [{run: ./smoke_test.sh}]
"""
FILES = {
    ".pre-commit-config.yaml": PRE_COMMIT,
    ".github/workflows/ci.yml": WORKFLOW,
    ".github/workflows/night.yml": "on: [schedule]\njobs: {a: {steps: [run: pip-audit]}}",
    ".github/workflows/tags.yml": "on: {push: {tags: [v*]}}\njobs: {a: {steps: [run: pytest -x]}}",
    ".github/workflows/broken.yml": "on: [",
    "Makefile": "check:\n\truff check\n\nverify: check site\n\nsite:\n\t./tools/docs.sh\n",
    "tools/docs.sh": "#!/bin/sh\nrsync -a site/ host:\n",
    ".githooks/pre-commit": "#!/bin/sh\n! git diff --cached | grep -q md5\n",
}


def test_checks_are_found_and_nothing_that_may_publish(tmp_path):
    found = discovered(repository(tmp_path, PROJECT | FILES))
    assert [(guard.stage, guard.name, guard.run) for guard in found.guards] == [
        ("pre-commit", "lint", "pre-commit run lint"),
        (
            "pre-push",
            "types",
            "pre-commit run types --hook-stage pre-push --from-ref origin/HEAD --to-ref HEAD",
        ),
        ("ci", "astral-sh/ruff-action", "export COLOUR=true\nruff check"),
        ("ci", "Lint", "export COLOUR=true\ncd src\npoetry run bandit -r src"),
        ("ci", "make check", "export COLOUR=true\nmake check"),
        ("ci", "Lint 2", "export COLOUR=true\ncd src\npoetry run bandit -r docs"),
        ("scheduled", "pip-audit", "pip-audit"),
    ]
    reasons = dict(line.split(": ", 1) for line in found.left_out)
    assert {what.rpartition(", ")[2] for what, why in reasons.items() if "publish" in why} == {
        "site",
        "make verify",
        "pytest && twine upload dist/*",
        "pytest",
        "ship",
    }
    assert "not known to be a check" in reasons["ci.yml, test, python build_site.py"]
    assert "continue-on-error" in reasons["ci.yml, test, mypy"]
    assert "action" in reasons["ci.yml, test, github/codeql-action/analyze"]
    assert (
        "only a real run" in reasons["ci.yml, test, ruff check ${{ steps.changed.outputs.files }}"]
    )
    assert "core.hooksPath" in reasons[".githooks/pre-commit"]
    assert {".github/workflows/tags.yml", ".github/workflows/broken.yml"} < reasons.keys()


def test_what_was_found_can_be_saved_but_overwrites_nothing(tmp_path):
    project, file = repository(tmp_path / "till", PROJECT | FILES), tmp_path / "guards.yaml"
    shown = longwatch("audit", project, "--write-guards", file).stderr
    assert ("Guards found: 7" in shown, "twine" in shown) == (True, True)
    assert load_guards(file) == discovered(project).guards
    assert "Name a new file" in longwatch("audit", project, "--write-guards", file, code=2).stderr


@pytest.mark.parametrize("folder", [".githooks", ".git/hooks"])
def test_a_git_hook_is_found_and_run(tmp_path, out, folder):
    hook = {".githooks/pre-commit": FILES[".githooks/pre-commit"]}
    files = {path: text for path, text in PROJECT.items() if "tests/" not in path}
    project = repository(tmp_path / "till", files | hook)
    if folder == ".githooks":
        git(project, "config", "core.hooksPath", folder)
    else:
        write(project, {f"{folder}/pre-commit": hook[".githooks/pre-commit"]})
        (project / folder / "pre-commit").chmod(0o755)
    result = audit(project, out, None, ["weak-hash"])
    assert [guard["run"] for guard in result["guards"]] == [f'./{folder}/pre-commit "$@"']
    assert result["score_before_publish"] == 100


def test_a_guards_file_reads_as_people_type_it(tmp_path):
    text = "\ufeffguards:\r\n  - {name: 1, stage: Pre_Commit, run: true, timeout: '5'}\r\n"
    [guard] = load_guards(write(tmp_path, {"g": text.encode()}) / "g")
    assert guard.model_dump(exclude_defaults=True) == {
        "name": "1",
        "stage": "pre-commit",
        "run": "true",
        "timeout": 5,
    }


def test_a_comma_in_braces_does_not_cut_a_guards_command(tmp_path):
    write(tmp_path, {"g.yaml": "guards:\n- {name: lint, stage: ci, run: ruff --select E,F,S}"})
    with pytest.raises(TrajectoryError, match="comma"):
        load_guards(tmp_path / "g.yaml")


def test_a_workflow_that_expands_without_end_is_left_out(tmp_path):
    files = {".github/workflows/a.yml": WORKFLOW, ".github/workflows/b.yml": ALIASES}
    with open_target(repository(tmp_path / "project", files), None, None) as target:
        assert any("b.yml" in line for line in target.found.left_out)
