"""Guards in GitLab's pipelines, in hook managers, and among a project's tasks."""

import subprocess

import pytest

from tests.support.files import write
from tests.support.projects import PROJECT, discovered, git, repository

PIPELINE = """
    include: [{local: /ci/shared.yml}, {template: Security/SAST.gitlab-ci.yml}]
    variables: {PLACE: $CI_PROJECT_DIR/src}
    default: {before_script: [pip install ruff]}
    lint:
      extends: .python
      script: [cd src, !reference [.python, script], mypy .]
      rules:
        - {if: '$CI_COMMIT_TAG', when: never}
        - {if: '$CI_PIPELINE_SOURCE == "merge_request_event"', changes: ["src/*.{py,pyi}"]}
    trial: {script: pylint, allow_failure: true}
    by-hand: {script: pytest, when: manual}
    tagged: {script: bandit, only: [tags]}
    branch: {script: flake8, rules: [if: $CI_COMMIT_BRANCH =~ /^stable-/]}
    nightly: {script: pip-audit, only: [schedules]}
    pages: {stage: deploy, script: make test}
"""
TASKS = {
    "Makefile": "lint:\n\truff check\n\nlint-fix:\n\truff check --fix\n\nclean:\n\trm -r build\n",
    "noxfile.py": "import nox\n@nox.session(name='types')\ndef a(s): s.run('mypy')\n",
    "package.json": '{"scripts": {"test": "jest", "check": "npm publish", "start": "node ."}}',
}


def test_gitlab(tmp_path):
    files = {".gitlab-ci.yml": PIPELINE, "ci/shared.yml": ".python: {script: [ruff check]}"}
    found = discovered(repository(tmp_path, PROJECT | files))
    start = 'export PLACE="$CI_PROJECT_DIR/src"\nset -o pipefail\n'
    assert [(guard.stage, guard.run, guard.paths) for guard in found.guards] == [
        ("ci", f"{start}cd src\nruff check", ("src/*.py", "src/*.pyi")),
        ("ci", f"{start}cd src\nmypy .", ("src/*.py", "src/*.pyi")),
        ("scheduled", f"{start}pip-audit", ()),
    ]
    named = ("SAST", "trial", "by-hand", "tagged", "branch", "pages")
    assert all(name in str(found.left_out) for name in named)


def test_tasks_stand_in_only_where_there_is_no_ci(tmp_path):
    found = discovered(repository(tmp_path / "one", PROJECT | TASKS))
    assert [guard.run for guard in found.guards][:3] == [
        "make lint",
        "nox -s types",
        "npm run test",
    ]
    assert (found.has_ci, "npm run check: it may deploy" in found.left_out[0]) == (False, True)

    pipeline = {".gitlab-ci.yml": "a: {script: make lint}", "Jenkinsfile": ""}
    found = discovered(repository(tmp_path / "two", PROJECT | TASKS | pipeline))
    assert [guard.name for guard in found.guards] == ["make lint"]
    assert [line.split(":")[0] for line in found.left_out] == [
        *("Jenkinsfile", "nox -s types", "npm run test", "npm run check")
    ]


def test_the_tests_stand_in_unless_a_task_runs_them(tmp_path):
    found = discovered(repository(tmp_path, PROJECT | {"Makefile": TASKS["Makefile"]}))
    assert [guard.run for guard in found.guards] == ["make lint", "python -m pytest -q"]


def test_lefthook_gives_a_command_the_staged_files_that_match(tmp_path):
    settings = """
        pre-commit:
          commands:
            show: {glob: "*.{py,pyi}", exclude: [tests/*], run: "printf '<%s>' {staged_files}"}
            off: {run: mypy, skip: true}
          jobs: [{glob: "*.go", group: {jobs: [{name: vet, run: "false"}]}}]
    """
    project = repository(tmp_path, PROJECT | {"lefthook.yml": settings})
    write(project, {"src/a b.py": "", "tests/c.py": "", "d.md": ""})
    git(project, "add", "--all")
    show, vet, _ = discovered(project).guards
    printed = [
        subprocess.check_output(["bash", "-ec", guard.run], cwd=project) for guard in (show, vet)
    ]
    assert (printed, show.installed) == ([b"<src/a b.py>", b""], False)


@pytest.mark.parametrize(("prepare", "installed"), [("husky", True), ("true", False)])
def test_husky_counts_where_the_projects_install_sets_it_up(tmp_path, prepare, installed):
    files = {
        "package.json": f'{{"scripts": {{"prepare": "{prepare}"}}}}',
        ".husky/pre-commit": '#!/bin/sh\n. "$(dirname -- "$0")/_/husky.sh"\n\nnpx lint-staged\n',
    }
    [guard] = discovered(repository(tmp_path, files)).guards
    assert (guard.stage, guard.run, guard.installed) == ("pre-commit", "npx lint-staged", installed)
