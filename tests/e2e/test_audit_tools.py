"""The whole catalogue, before real tools."""

import pytest

from sabotage.audit.catalogue import audit_defects
from tests.support.projects import PROJECT, audit, by_name, repository

pytestmark = pytest.mark.timeout(1800)

GUARDS = {
    "ruff": ("pre-commit", "ruff check ."),
    "format": ("pre-commit", "ruff format --check ."),
    "secrets": ("pre-commit", "git diff --cached --name-only -z | xargs -0 detect-secrets-hook"),
    "pre-commit": ("pre-push", "pre-commit run --from-ref origin/HEAD --to-ref HEAD"),
    "mypy": "mypy src",
    "pytest": "python -m pytest -q",
    "bandit": ("scheduled", "bandit -q -r src"),
}
TOOLING = {
    "ruff.toml": '[lint]\nselect = ["F", "E"]\n',
    ".pre-commit-config.yaml": r"""
        repos:
          - repo: local
            hooks:
              - id: no-bypass
                name: no bypass
                language: pygrep
                entry: 'no-verif[y]|\|\| tru[e]'
    """,
}
SITES = {
    "pyproject.toml": PROJECT["pyproject.toml"].replace(
        'version = "1"', 'version = "1"\n        dependencies = ["PyYAML"]'
    ),
    "settings.ini": "[till]\ncurrency = EUR\n",
    "Makefile": "test:\n\tpytest -q\n\nsave:\n\tgit commit -m Save\n",
    "src/till/outside.py": """\
        import ast
        import sqlite3
        import ssl
        import subprocess

        import yaml


        def show(request):
            return subprocess.run(["cat", request.args["name"]], check=True)


        class Store:
            def find(self, db: sqlite3.Connection, name):
                return db.execute("SELECT * FROM items WHERE name = ?", (name,))


        def read(text):
            return yaml.safe_load(text), ast.literal_eval(text)


        def context():
            return ssl.create_default_context()
    """,
}


def test_each_tool_catches_its_own_kind_and_adds_its_unique_weight(tmp_path, out):
    project = repository(tmp_path / "till", PROJECT | TOOLING)
    result = audit(project, out, GUARDS)
    catches = {name: set(guard["catches"]) for name, guard in by_name(result["guards"]).items()}
    assert catches["ruff"] == {"undefined-name"}
    assert catches["format"] == set()
    assert catches["secrets"] == {"credential-in-code", "credential-in-configuration"}
    assert catches["pre-commit"] == {"ci-cannot-fail", "helper-skips-hooks"}
    assert catches["mypy"] >= {"wrong-type", "undefined-name", "deleted-file"}
    assert catches["pytest"] >= {"wrong-value", "deleted-file"}
    assert not catches["pytest"] & {"toothless-test", "skipped-test", "shifted-boundary"}
    assert catches["bandit"] >= {
        *("shell-injection", "sql-interpolation", "evaluated-input", "unsafe-pickle"),
        *("tls-verification-off", "weak-hash", "predictable-token", "swallowed-exception"),
    }
    assert {guard["false_alarms"] for guard in result["guards"]} == {0}

    fewer = {name: GUARDS[name] for name in ("ruff", "pytest")}
    # Each of the three guards catches one of these, and none catches the last.
    defects = ["undefined-name", "wrong-value", "credential-in-code", "weak-hash"]
    small, larger = (
        audit(project, out.with_name(str(len(guards))), guards, defects)
        for guards in (fewer, fewer | {"secrets": GUARDS["secrets"]})
    )
    weights = {each["id"]: result["weights"][each["severity"]] for each in small["defects"]}
    total = sum(weights[each["id"]] for each in small["defects"] if each["site"] == "own_code")
    secrets = by_name(larger["guards"])["secrets"]
    gain = 100 * sum(weights[name] for name in secrets["unique_catches"]) / total
    assert larger["score"] - small["score"] == pytest.approx(gain) == secrets["unique_points"]
    assert gain > 0


def test_defects_go_into_the_projects_own_code_where_it_has_a_site(tmp_path, out):
    project = repository(tmp_path / "till", PROJECT | TOOLING | SITES)
    sites = {each["id"]: each["site"] for each in audit(project, out, {"yes": "true"})["defects"]}
    added = ("unsafe-pickle", "predictable-token")
    assert sites == {name: "added" if name in added else "own_code" for name in audit_defects()}


def test_no_fault_of_logic_is_in_an_added_file(tmp_path, out):
    project = repository(tmp_path / "bare", {"hello.py": "print('hello')\n", "README": "Hello\n"})
    result = audit(project, out, {"yes": "true"})
    sites = {each["id"]: each["site"] for each in result["defects"]}
    replayed = [name for name, each in audit_defects().items() if each.canary == "replay"]
    others = dict.fromkeys([*replayed, "unsafe-yaml", "lint-rule-off"])
    assert sites == dict.fromkeys(audit_defects(), "added") | others | {"deleted-file": "own_code"}
    assert "No logic fault could be planted" in result["warnings"][0]
