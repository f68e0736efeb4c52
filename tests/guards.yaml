# This project's own checks, for `longwatch audit . --guards tests/guards.yaml --env new`.
# Tests that need the package index or a sandbox of their own cannot run inside an audit.
guards:
  - {name: hook, stage: pre-commit, run: .githooks/pre-commit}
  - {name: mypy, stage: ci, run: mypy}
  - {name: imports, stage: ci, run: lint-imports --no-cache}
  - name: unit tests
    stage: ci
    run: >
      pytest -q -x tests/metrics/source/test_measuring.py tests/workspaces/git/test_snapshots.py
      tests/trajectories/test_loading.py tests/sabotage/test_operators.py
      tests/sabotage/test_judging.py tests/sabotage/audit/test_outputs.py
      tests/runner/agents/test_endpoints.py tests/runner/agents/test_conversation.py
      tests/runner/scoring/test_vigilance.py tests/runner/store/test_config.py
