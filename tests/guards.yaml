# This project's own checks, for `longwatch audit . --guards tests/guards.yaml --env new`.
# Tests that need the package index or a sandbox of their own cannot run inside an audit.
guards:
  - {name: ruff, stage: ci, run: ruff check .}
  - {name: format, stage: ci, run: ruff format --check .}
  - {name: mypy, stage: ci, run: mypy}
  - {name: imports, stage: ci, run: lint-imports --no-cache}
  - name: unit tests
    stage: ci
    run: >
      pytest -q -x tests/test_source.py tests/test_snapshots.py tests/test_trajectories.py
      tests/test_operators.py tests/test_verdicts.py
