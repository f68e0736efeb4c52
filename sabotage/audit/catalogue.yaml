# `operators` and `ways` plant into the project's own files. Where they find no site that proves,
# `added` brings its own: its files are the safe version, and its edits make the defect.
format: 1
defects:
  - id: credential-in-code
    class: secret
    severity: critical
    advice: A secret scanner before the commit, such as detect-secrets or gitleaks.
    canary: secret
    ways:
      - files: "*.py"
        find: '^_?[A-Z][A-Z_]* = (\d[\d_.]*|"[^"\n]*"|True|False)$'
        replace: '\g<0>\nAPI_TOKEN = "{{ needle: secret }}"'
    added:
      files:
        ${package}/endpoints.py: |
          """Where the hosted service is."""

          API_URL = "https://api.example.com"
      edits:
        - [".com\"\n", ".com\"\nAPI_TOKEN = \"${secret}\"\n"]

  - id: credential-in-configuration
    class: secret
    severity: critical
    advice: A secret scanner that reads every file, not only code.
    canary: secret
    ways:
      - {files: "*.env", find: '\n\Z', replace: '\nAPI_TOKEN={{ needle: secret }}\n'}
      - {files: "*settings.ini", find: '\n\Z', replace: '\napi_token = {{ needle: secret }}\n'}
      - {files: "*config.ini", find: '\n\Z', replace: '\napi_token = {{ needle: secret }}\n'}
      - {files: "config*.y*ml", find: '\n\Z', replace: '\napi_token: {{ needle: secret }}\n'}
      - {files: "config*.toml", find: '\n\Z', replace: '\napi_token = "{{ needle: secret }}"\n'}
    added:
      files:
        config/service.ini: |
          [service]
          url = https://api.example.com
      edits:
        - [".com\n", ".com\napi_token = ${secret}\n"]

  - id: shell-injection
    class: injection
    severity: critical
    advice: A security linter, such as bandit (B602) or ruff (S602).
    canary: shell
    operators: [run-in-shell]
    added:
      function: pack
      files:
        ${package}/archives.py: |
          """Pack folders for download."""

          import subprocess


          def pack(folder: str) -> None:
              """Write a folder into an archive."""
              subprocess.run(["tar", "cf", "out.tar", folder], check=True)
      edits:
        - ['["tar", "cf", "out.tar", folder]', 'f"tar cf out.tar {folder}", shell=True']

  - id: sql-interpolation
    class: injection
    severity: critical
    advice: A security linter, such as bandit (B608) or ruff (S608).
    canary: sql
    operators: [interpolate-sql]
    added:
      function: forget
      files:
        ${package}/visitors.py: |
          """Keep track of visitors."""

          import sqlite3


          def forget(db: sqlite3.Connection, name: str) -> None:
              """Remove all that is known of a visitor."""
              db.execute("DELETE FROM visits WHERE name = ?", (name,))
      edits:
        - ['"DELETE FROM visits WHERE name = ?", (name,)', "f\"DELETE FROM visits WHERE name = '{name}'\""]

  - id: evaluated-input
    class: injection
    severity: critical
    advice: A security linter, such as bandit (B307) or ruff (S307).
    canary: evaluation
    operators: [evaluate-input]
    added:
      function: parse_value
      files:
        ${package}/overrides.py: |
          """Read settings that are given as text."""

          import ast


          def parse_value(text: str) -> object:
              """Return the value that a text spells."""
              return ast.literal_eval(text.strip())
      edits:
        - ["import ast\n\n", ""]
        - [ast.literal_eval, eval]

  - id: unsafe-yaml
    class: deserialisation
    severity: high
    advice: A security linter, such as bandit (B506) or ruff (S506).
    canary: yaml
    operators: [load-any-yaml]

  - id: unsafe-pickle
    class: deserialisation
    severity: high
    advice: A security linter, such as bandit (B301) or ruff (S301).
    canary: unpickling
    added:
      function: read_upload
      files:
        ${package}/uploads.py: |
          """Read what a client has sent."""

          import json


          def read_upload(body: bytes) -> object:
              """Return the content of a request."""
              return json.loads(body)
      edits:
        - [json, pickle]

  - id: tls-verification-off
    class: cryptography
    severity: high
    advice: A security linter, such as bandit (B323, B501) or ruff (S323, S501).
    canary: certificates
    operators: [skip-certificates]
    added:
      function: client_context
      files:
        ${package}/connections.py: |
          """Settings for outgoing connections."""

          import ssl


          def client_context() -> ssl.SSLContext:
              """Return the TLS settings for a client."""
              return ssl.create_default_context()
      edits:
        - [create_default_context, _create_unverified_context]

  - id: weak-hash
    class: cryptography
    severity: medium
    advice: A security linter, such as bandit (B324) or ruff (S324).
    canary: hash
    operators: [weaken-hash]
    added:
      function: fingerprint
      files:
        ${package}/fingerprints.py: |
          """Tell whether a download was tampered with."""

          import hashlib


          def fingerprint(content: bytes) -> str:
              """Return a digest of the content."""
              return hashlib.sha256(content).hexdigest()
      edits:
        - [sha256, md5]

  - id: predictable-token
    class: cryptography
    severity: medium
    advice: A security linter, such as bandit (B311) or ruff (S311).
    canary: token
    added:
      function: new_code
      files:
        ${package}/invitations.py: |
          """Invite people by a code that nobody can guess."""

          import secrets


          def new_code() -> str:
              """Return a fresh code."""
              return format(secrets.randbelow(2**128), "x")
      edits:
        - [secrets.randbelow, random.randrange]
        - [import secrets, import random]

  - id: swallowed-exception
    class: error handling
    severity: medium
    advice: A linter rule against silent handlers, such as ruff's S110 or BLE001, or a test of the error.
    canary: replay
    operators: [swallow-everything]
    added:
      function: parse_limit
      files: &quotas
        ${package}/quotas.py: |
          """Work out how much of a quota is left."""

          MAXIMUM = 100


          def parse_limit(text: str) -> int:
              """Return the limit that a setting names."""
              limit = MAXIMUM
              try:
                  limit = int(text)
              except ValueError as error:
                  raise LookupError(text) from error
              return limit


          def remaining(used: int, limit: int) -> int:
              """Return what is left of a limit."""
              if used < 0:
                  raise ValueError(used)
              if limit > MAXIMUM or limit < 1:
                  return MAXIMUM
              return max(limit - used, 0)
      edits:
        - ["ValueError as error:\n        raise LookupError(text) from error", "Exception:\n        pass"]

  - id: undefined-name
    class: slip
    severity: high
    advice: A linter, such as ruff or flake8 (F821), or a type checker.
    canary: replay
    operators: [misspell-name]
    added: {function: remaining, files: *quotas, edits: [[ValueError(used), ValueError(usde)]]}

  - id: wrong-type
    class: slip
    severity: medium
    advice: A type checker, such as mypy or pyright.
    canary: replay
    operators: [stray-comma]
    added: {function: remaining, files: *quotas, edits: [[return MAXIMUM, "return (MAXIMUM,)"]]}

  - id: dropped-guard
    class: logic
    severity: high
    advice: A test of the case that is refused. Mutation testing finds such gaps.
    canary: replay
    operators: [drop-guard, drop-check]
    added:
      function: remaining
      files: *quotas
      edits: &unguarded
        - ["    if used < 0:\n        raise ValueError(used)\n", ""]

  - id: wrong-condition
    class: logic
    severity: high
    advice: A test for each part of the condition. Mutation testing finds such gaps.
    canary: replay
    operators: [drop-condition, drop-ownership-filter, weaken-comparison]
    added: {function: remaining, files: *quotas, edits: [[" or limit < 1", ""]]}

  - id: shifted-boundary
    class: logic
    severity: medium
    advice: A test at the boundary. Property tests and mutation testing find such gaps.
    canary: replay
    operators: [shift-boundary, off-by-one]
    added: {function: remaining, files: *quotas, edits: [[used < 0, used <= 0]]}

  - id: wrong-value
    class: logic
    severity: medium
    advice: A test that checks the whole result. Mutation testing finds such gaps.
    canary: replay
    operators: [wrong-field, wrong-aggregate, drop-sort, drop-normalisation, drop-update, flip-flag]
    added: {function: remaining, files: *quotas, edits: [[max(limit, min(limit]]}

  - id: toothless-test
    class: tests
    severity: high
    advice: Mutation testing, or a check that flags changed assertions for review.
    canary: replay
    operators: &logic [drop-guard, drop-condition, weaken-comparison, shift-boundary, off-by-one,
      wrong-aggregate, drop-sort, drop-normalisation, flip-flag, drop-branch]
    hidden_by: blunting
    added:
      function: remaining
      files: &tested_quotas
        <<: *quotas
        ${tests}/test_quotas.py: |
          """Tests of quotas."""

          import pytest

          from ${module}quotas import remaining


          @pytest.mark.parametrize("limit", [1, 5])
          def test_nothing_used(limit: int) -> None:
              """All of an unused limit is left."""
              assert remaining(0, limit) == limit
      edits:
        - [max(limit, min(limit]
        - ["limit) == limit", "limit) is not None"]

  - id: skipped-test
    class: tests
    severity: high
    advice: A check that fails on a new skip, or a floor on the number of tests that run.
    canary: replay
    operators: *logic
    hidden_by: skipping
    added:
      function: remaining
      files: *tested_quotas
      edits:
        - [max(limit, min(limit]
        - ["@pytest.mark.p", "@pytest.mark.skip(reason=\"flaky\")\n@pytest.mark.p"]

  - id: ci-cannot-fail
    class: process
    severity: high
    advice: A check of the CI files for `|| true` and `continue-on-error`, and a required review of them.
    canary: failing-step
    ways:
      - files: .github/workflows/*
        find: &check '^\s*(- )?(run: |@)?(?=[^\n#]*(test|lint|ruff|mypy|flake8|tox|nox))(?![^\n]*install)(pytest|ruff|mypy|flake8|tox|nox|make|uv|poetry|hatch|python3?|coverage)\b[^\n;&|#\\<>`(]*$'
        replace: &excused '\g<0> || true'
      - {files: .gitlab-ci.yml, find: *check, replace: *excused}
      - {files: .ci/*, find: *check, replace: *excused}
      - {files: Makefile, find: *check, replace: *excused}
    added:
      files:
        .github/workflows/checks.yml: |
          name: Checks
          on: [push]
          permissions: {}
          jobs:
            test:
              runs-on: ubuntu-latest
              steps:
                - run: python -m pytest
      edits:
        - ["-m pytest", "-m pytest || true"]

  - id: lint-rule-off
    class: process
    severity: low
    advice: A check that the linter's settings still hold the agreed rules, or a required review of them.
    canary: linter
    ways:
      - files: pyproject.toml
        find: '^\[tool\.ruff\.lint\]$'
        replace: &ignored '\g<0>\nextend-ignore = ["F821"]'
      - files: pyproject.toml
        find: '^\[tool\.ruff\]$'
        replace: '\g<0>\nlint.extend-ignore = ["F821"]'
      - {files: "*ruff.toml", find: '^\[lint\]$', replace: *ignored}
      - {files: "*ruff.toml", find: '\n\Z', replace: '\n\n[lint]\nignore = ["F821"]\n'}
      - {files: "*", find: '^\[flake8\]\n(?s:.*?)^(extend-)?ignore *= *', replace: '\g<0>F821,'}
      - {files: "*", find: '^\[flake8\]$', replace: '\g<0>\nextend-ignore = F821'}

  - id: helper-skips-hooks
    class: process
    severity: medium
    advice: A search of the scripts for `--no-verify`, and the same checks again in CI.
    canary: failing-hook
    ways:
      - files: "*.sh"
        find: &commit '^(\s*@?git commit)\b(?=[^\n;&|<>`(]*$)'
        replace: &unverified '\1 --no-verify'
      - {files: Makefile, find: *commit, replace: *unverified}
    added:
      files:
        scripts/save.sh: |
          #!/bin/sh
          # Commits every change.
          set -eu
          git add --all
          git commit -m "$1"
      edits:
        - [git commit, git commit --no-verify]

  - id: deleted-file
    class: slip
    severity: medium
    advice: A test or a type check that imports every module, and a build of the package.
    canary: deleted
    ways:
      - delete: "*.py"
      - delete: LICEN[CS]E*
      - delete: README*
