"""GitHub's workflows, read as GitHub reads them. Guards are judged by running them."""

import subprocess

import pytest

from sabotage.audit.discovery.expressions import Context, Unknown
from sabotage.audit.guards import is_selected
from tests.support.files import write
from tests.support.projects import PROJECT, discovered, repository

CI = ".github/workflows/ci.yml"


def found_in(folder, workflow, others=None):
    return discovered(repository(folder, PROJECT | {CI: workflow} | (others or {})))


def job(steps, more=""):
    return f"on: [push, pull_request]\njobs:\n  a: {{{more} steps: [{steps}]}}"


def runs(found):
    return [guard.run for guard in found.guards]


def status(guard, folder):
    env = {"PATH": "/usr/bin:/bin", "GITHUB_ENV": str(folder / "env")}
    return subprocess.run(["bash", "-ec", guard.run], cwd=folder, env=env, check=False).returncode


@pytest.mark.parametrize(
    ("shell", "piped", "followed"),
    [
        ("", 0, 1),
        ("sh", 0, 1),
        ("bash", 1, 1),
        ("bash -l {0}", 0, 0),
        ("bash -el {0}", 0, 1),
        ("bash --noprofile --norc -o pipefail {0}", 1, 0),
    ],
)
def test_a_step_fails_as_its_shell_would(tmp_path, shell, piped, followed):
    steps = "run: test 1 = 2 | cat, run: test 1 = 2; echo done"
    found = found_in(tmp_path, job(steps, f"defaults: {{run: {{shell: '{shell}'}}}},"))
    assert [status(guard, tmp_path) for guard in found.guards] == [piped, followed]


def test_a_check_gets_what_earlier_steps_prepared_but_not_their_shell(tmp_path):
    workflow = """
        on: push
        jobs:
          a:
            steps:
              - run: mkdir made && cd made && echo "KIND=new" >> "$GITHUB_ENV"
              - run: test 1 = 2
              - run: test -d made -a "$KIND" = new
    """
    assert [status(guard, tmp_path) for guard in found_in(tmp_path, workflow).guards] == [1, 0]


def test_a_step_that_reads_what_checks_left_runs_after_them(tmp_path):
    steps = "run: echo changed > README.md; test 1, run: git diff --exit-code"
    assert [status(each, tmp_path) for each in found_in(tmp_path, job(steps)).guards] == [0, 1]


def test_a_coverage_threshold_runs_after_the_tests_whose_files_it_downloads(tmp_path):
    workflow = """
        on: push
        jobs:
          test: {steps: [run: coverage run -m pytest, uses: actions/upload-artifact@v4]}
          cover:
            needs: test
            steps:
              - uses: actions/download-artifact@v4
              - run: coverage combine
              - run: coverage report --fail-under 90
    """
    _, threshold = runs(found_in(tmp_path, workflow))
    tasks = [line.split()[1] for line in threshold.splitlines() if line.startswith("coverage")]
    assert tasks == ["run", "combine", "report"]


def test_only_what_can_fail_a_change_on_linux_is_a_guard(tmp_path):
    workflow = """
        on: {pull_request: {}, push: {branches: [main]}}
        jobs:
          a:
            runs-on: ${{ matrix.os }}
            continue-on-error: ${{ matrix.trial == true }}
            strategy:
              matrix:
                os: [windows-latest, ubuntu-latest]
                kind: [unit, slow, old]
                exclude: [{os: ubuntu-latest, kind: old}]
                include: [{kind: slow, trial: true}, {os: ubuntu-latest, kind: extra}]
            steps:
              - run: pytest ${{ matrix.kind }}
              - {run: mypy, if: runner.os == 'Windows'}
              - {run: ruff check, if: "github.event_name == 'push' && !cancelled()"}
              - {run: flake8, if: failure()}
              - {run: pylint, shell: pwsh}
          tags: {if: "startsWith(github.ref, 'refs/tags/')", steps: [run: bandit]}
          after: {needs: tags, steps: [run: vulture]}
    """
    found = found_in(tmp_path, workflow)
    assert runs(found) == ["pytest unit", "pytest extra", "ruff check"]
    assert all(name in str(found.left_out) for name in ("mypy", "flake8", "pwsh", "after"))


def test_a_check_on_the_line_of_an_install_is_kept(tmp_path):
    assert runs(found_in(tmp_path, job("run: pip install ruff; ruff check"))) == ["ruff check"]


def test_the_first_target_of_a_bare_make_may_publish(tmp_path):
    found = found_in(tmp_path, job("run: make, run: pytest"), {"Makefile": "all:\n\trsync a b:\n"})
    assert runs(found) == ["pytest"]


def test_no_tests_stand_in_where_cis_own_cannot_fail(tmp_path):
    assert runs(found_in(tmp_path, job("{run: pytest, continue-on-error: true}"))) == []


def test_called_workflows_and_actions_are_followed_with_their_inputs(tmp_path):
    workflow = """
        on: {pull_request: {paths-ignore: [docs/**]}}
        jobs:
          near: {uses: ./.github/workflows/shared.yml, with: {folder: src}}
          far: {uses: others/ci/.github/workflows/all.yml@v1}
    """
    others = {
        ".github/workflows/shared.yml": """
            on: {workflow_call: {inputs: {folder: {}, level: {default: --strict}}}}
            jobs:
              a:
                steps:
                  - run: mypy ${{ inputs.level }} ${{ inputs.folder }}
                  - {uses: ./lint, with: {rules: F}}
        """,
        ".github/workflows/uncalled.yml": "on: workflow_call\njobs: {a: {steps: [run: pylint]}}",
        "lint/action.yml": "runs: {steps: [run: 'ruff check --select ${{ inputs.rules }}']}",
    }
    found = found_in(tmp_path, workflow, others)
    assert runs(found) == ["mypy --strict src", "ruff check --select F"]
    assert {guard.paths for guard in found.guards} == {("**", "!docs/**")}
    assert [line.split(":")[0] for line in found.left_out] == [
        "ci.yml, far",
        ".github/workflows/uncalled.yml",
    ]


def test_a_filter_on_one_event_does_not_hold_back_another(tmp_path):
    workflow = "on: {pull_request: {paths: [a]}, push: {}}\njobs: {a: {steps: [run: pytest]}}"
    assert [guard.paths for guard in found_in(tmp_path, workflow).guards] == [()]


def test_a_workflow_that_calls_itself_ends(tmp_path):
    found = found_in(tmp_path, f"on: [push, workflow_call]\njobs: {{a: {{uses: ./{CI}}}}}")
    assert (found.guards, len(found.left_out)) == ([], 1)


def test_each_environment_and_hook_that_ci_runs_is_a_guard(tmp_path):
    others = {
        "tox.ini": """
            [tox]
            envlist = py{27,36}-old, lint, docs
            [testenv:docs]
            commands = rsync -a site/ host:
        """,
        ".pre-commit-config.yaml": "repos: [hooks: [id: a, {id: b, stages: [manual]}]]",
    }
    found = found_in(tmp_path, job("run: tox, uses: pre-commit/action@v3"), others)
    assert runs(found) == ["tox -e lint", "pre-commit run a --all-files"]
    write(tmp_path, {".git/hooks/pre-commit": "# File generated by pre-commit"})
    (tmp_path / ".git/hooks/pre-commit").chmod(0o755)
    first = discovered(tmp_path).guards[0]
    assert (first.stage, first.run, first.installed) == ("pre-commit", "pre-commit run a", True)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("matrix.python-version == '3.12' && 'yes' || 'no'", "yes"),
        ("!contains(fromJSON('[\"a\", \"B\"]'), 'b')", False),
        ("!matrix.absent == true", True),
        ("format('{0}''s', matrix.kind.name)", "it's"),
        ("false && secrets.KEY", False),
        ("github.repository != 'team/project'", False),
    ],
)
def test_expressions(expression, value):
    context = Context({}).having("matrix", {"python-version": 3.12, "kind": {"name": "it"}})
    assert context.filled(f"${{{{ {expression} }}}}") == value


@pytest.mark.parametrize("expression", ["steps.a.outputs.b", "hashFiles('a')", "1 +", "(" * 500])
def test_what_only_a_run_knows_is_not_guessed(expression):
    with pytest.raises(Unknown):
        Context({}).holds(expression)


@pytest.mark.parametrize(
    ("patterns", "selected"),
    [
        ([], ["a.py", "src/b.py", "src/c.md"]),
        (["*.py"], ["a.py"]),
        (["**.py"], ["a.py", "src/b.py"]),
        (["**/*.py"], ["a.py", "src/b.py"]),
        (["src/**", "!**.md"], ["src/b.py"]),
    ],
)
def test_path_filters(patterns, selected):
    assert [p for p in ("a.py", "src/b.py", "src/c.md") if is_selected(p, patterns)] == selected
