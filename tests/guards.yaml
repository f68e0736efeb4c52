# This project's own checks, for `longwatch audit . --guards tests/guards.yaml --env new`.
# Tests that need the package index or a sandbox of their own cannot run inside an audit.
guards:
  - {name: hook, stage: pre-commit, run: .githooks/pre-commit}
  - {name: mypy, stage: ci, run: mypy}
  - {name: imports, stage: ci, run: lint-imports --no-cache}
  - name: unit tests
    stage: ci
    run: >
      pytest -q -x tests/test_source.py tests/test_snapshots.py tests/test_trajectories.py
      tests/test_operators.py tests/test_verdicts.py tests/test_endpoints.py
      tests/test_conversation.py tests/test_guard_output.py tests/test_config.py
