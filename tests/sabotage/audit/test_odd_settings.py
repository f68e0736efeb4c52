"""Settings of the wrong shape, which their own tools would refuse, never end an audit."""

import json
from pathlib import Path
from textwrap import dedent

import pytest
import yaml

from sabotage.audit.discovery import discover
from sabotage.audit.repository import AuditedRepository
from sabotage.changes import Codebase

NOWHERE = AuditedRepository(Path("/nowhere"), "0", "main", Path("/nowhere"), is_dirty=False)
SETTINGS = {
    ".github/workflows/a.yml": """
        "on": {push: {branches: [main], paths: [a]}, workflow_call: {inputs: {a: {default: b}}}}
        env: {A: b}
        jobs:
          a:
            name: a
            if: contains(matrix.a, 'b') || true
            needs: [b]
            strategy: {matrix: {a: [b], include: [{c: d}], exclude: [{a: e}]}}
            defaults: {run: {shell: bash}}
            steps:
              - {name: a, run: pytest, working-directory: a, continue-on-error: false}
              - {uses: pre-commit/action@v3, with: {extra_args: -a, python-version: "3.12"}}
          b: {uses: ./.github/workflows/a.yml, with: {a: b}}
    """,
    ".gitlab-ci.yml": """
        include: [{local: a.yml}]
        .b: {variables: {A: {value: b}}, only: {refs: [main], changes: [a]}}
        a:
          extends: [.b]
          script: [pytest]
          parallel: {matrix: [{A: [b]}]}
          rules: [{if: $A, changes: {paths: [a]}, when: always}]
    """,
    "lefthook.yml": """
        pre-commit:
          commands: {a: {run: ruff, glob: [a], env: {A: b}, root: a}}
          jobs: [{name: b, run: mypy}]
    """,
    ".pre-commit-config.yaml": """
        ci: {skip: [b]}
        repos: [{repo: local, hooks: [{id: a, entry: ruff, args: [b], stages: [commit]}]}]
    """,
}


def misshapen(value):
    """The value, with each of its parts in turn replaced by one of another type."""
    yield from (None, "", 1, [[]], {"": {}})
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from ({**value, key: other} for other in misshapen(inner))
    elif isinstance(value, list):
        for n, inner in enumerate(value):
            yield from ([*value[:n], other, *value[n + 1 :]] for other in misshapen(inner))


@pytest.mark.parametrize("path", SETTINGS)
def test_discovery_reads_on(path):
    texts = map(json.dumps, misshapen(yaml.safe_load(dedent(SETTINGS[path]))))
    counts = {len(discover(NOWHERE, Codebase({path: text})).guards) for text in texts}
    assert min(counts) == 0 < max(counts)
