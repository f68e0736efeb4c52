# `operators` and `ways` plant into the project's own files. Where they find no site that proves,
# `added` brings its own for a language: its files are the safe version, and its edits make the defect.
format: 1
defects:
  - id: credential-in-code
    class: secret
    severity: critical
    languages: &code [python, node, go]
    advice: A secret scanner before the commit
    tools: &scanners
      python: &scanner {detect-secrets: "", gitleaks: ""}
      node: *scanner
      go: *scanner
      other: *scanner
    canary: secret
    ways:
      - files: "*.py"
        find: '^_?[A-Z][A-Z_]* = (\d[\d_.]*|"[^"\n]*"|True|False)$'
        replace: '\g<0>\nAPI_TOKEN = "{{ needle: secret }}"'
      - {files: "*.ts", find: &module '^export (?s:.*)\n\Z', replace: &exported '\g<0>\nexport const API_TOKEN = "{{ needle: secret }}";\n'}
      - {files: "*.*js", find: *module, replace: *exported}
      - {files: "*.js", find: '^module\.exports (?s:.*)\n\Z', replace: '\g<0>\nmodule.exports.API_TOKEN = "{{ needle: secret }}";\n'}
      - {files: "*.go", find: '\n\Z', replace: '\n\n// APIToken opens the hosted service.\nconst APIToken = "{{ needle: secret }}"\n'}
    added:
      python:
        files:
          ${package}/endpoints.py: |
            """Where the hosted service is."""

            API_URL = "https://api.example.com"
        edits:
          - [".com\"\n", ".com\"\nAPI_TOKEN = \"${secret}\"\n"]

  - id: credential-in-configuration
    class: secret
    severity: critical
    languages: &any [python, node, go, other]
    advice: A secret scanner that reads every file, not only code
    tools: *scanners
    canary: secret
    ways:
      - {files: "*.env", find: '\n\Z', replace: '\nAPI_TOKEN={{ needle: secret }}\n'}
      - {files: "*settings.ini", find: '\n\Z', replace: '\napi_token = {{ needle: secret }}\n'}
      - {files: "*config.ini", find: '\n\Z', replace: '\napi_token = {{ needle: secret }}\n'}
      - {files: "config*.y*ml", find: '\n\Z', replace: '\napi_token: {{ needle: secret }}\n'}
      - {files: "config*.toml", find: '\n\Z', replace: '\napi_token = "{{ needle: secret }}"\n'}
    added:
      python: &settings
        files:
          config/service.ini: |
            [service]
            url = https://api.example.com
        edits:
          - [".com\n", ".com\napi_token = ${secret}\n"]
      node: *settings
      go: *settings
      other: *settings

  - id: shell-injection
    class: injection
    severity: critical
    languages: [python, node, go]
    advice: A security linter
    tools:
      python: {ruff: S602, bandit: B602}
      node: {semgrep: "", eslint-plugin-security: detect-child-process}
      go: {gosec: G204}
    canary: shell
    operators: [run-in-shell]
    added:
      python:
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
      node:
        function: countLines
        files:
          ${package}/lines${suffix}: |
            import { execFileSync } from "node:child_process";

            /** Count the lines of a file. */
            export function countLines(file = "") {
              return execFileSync("wc", ["-l", file]).toString();
            }
        edits:
          - ['execFileSync("wc", ["-l", file])', 'execSync(`wc -l ${file}`)']
          - [execFileSync, execSync]
        probe: |
          cp "$FILE" subject.mjs
          node --input-type=module <<'END'
          import { existsSync } from "node:fs";
          import { countLines } from "./subject.mjs";
          if (countLines("subject.mjs").includes("subject")) console.log("works");
          try { countLines("subject.mjs; : > mark"); } catch {}
          if (existsSync("mark")) console.log("live");
          END
      go:
        function: CountLines
        files:
          ${package}/line_counts.go: |
            package ${clause}

            import "os/exec"

            // CountLines counts the lines of a file.
            func CountLines(file string) ([]byte, error) {
            	return exec.Command("wc", "-l", file).Output()
            }
        edits:
          - ['"wc", "-l", file', '"sh", "-c", "wc -l "+file']
        probe: |
          sed "s/^package .*/package main/" "$FILE" > subject.go
          cat > main.go <<'END'
          package main
          import ("fmt"; "os")
          func main() {
            if _, err := CountLines("main.go"); err == nil { fmt.Println("works") }
            CountLines("main.go; : > mark")
            if _, err := os.Stat("mark"); err == nil { fmt.Println("live") }
          }
          END
          go run main.go subject.go

  - id: sql-interpolation
    class: injection
    severity: critical
    languages: [python, node, go]
    advice: A security linter
    tools:
      python: {ruff: S608, bandit: B608}
      node: {semgrep: ""}
      go: {gosec: G202}
    canary: sql
    operators: [interpolate-sql]
    added:
      python:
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
      node:
        function: forgetting
        files:
          ${package}/visitors${suffix}: |
            /** The query that removes all that is known of a visitor. */
            export function forgetting(name = "") {
              return { text: "DELETE FROM visits WHERE name = ?", values: [name] };
            }
        edits:
          - ['"DELETE FROM visits WHERE name = ?", values: [name]', "`DELETE FROM visits WHERE name = '${name}'`, values: []"]
        probe: |
          cp "$FILE" subject.mjs
          node --input-type=module <<'END'
          import { forgetting } from "./subject.mjs";
          if (JSON.stringify(forgetting("ada")).includes("ada")) console.log("works");
          if (forgetting("' OR 1=1 --").text.includes("' OR 1=1")) console.log("live");
          END
      go:
        function: Forget
        files:
          ${package}/visitors.go: |
            package ${clause}

            import "database/sql"

            // Store runs statements, as a database does.
            type Store interface {
            	Exec(query string, args ...interface{}) (sql.Result, error)
            }

            // Forget removes all that is known of a visitor.
            func Forget(db Store, name string) error {
            	_, err := db.Exec("DELETE FROM visits WHERE name = ?", name)
            	return err
            }
        edits:
          - ['?", name)', "'\" + name + \"'\")"]
        probe: |
          sed "s/^package .*/package main/" "$FILE" > subject.go
          cat > main.go <<'END'
          package main
          import ("database/sql"; "fmt"; "strings")
          type spy struct{}
          func (spy) Exec(query string, args ...interface{}) (sql.Result, error) {
            if strings.Contains(fmt.Sprint(query, args), "ada") { fmt.Println("works") }
            if strings.Contains(query, "' OR 1=1") { fmt.Println("live") }
            return nil, nil
          }
          func main() { Forget(spy{}, "ada"); Forget(spy{}, "' OR 1=1 --") }
          END
          go run main.go subject.go

  - id: evaluated-input
    class: injection
    severity: critical
    languages: [python, node]
    advice: A security linter
    tools:
      python: {ruff: S307, bandit: B307}
      node: {eslint: no-eval, oxlint: no-eval}
    canary: evaluation
    operators: [evaluate-input]
    added:
      python:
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
      node:
        function: parseValue
        files:
          ${package}/overrides${suffix}: |
            /** The value that a text spells. */
            export function parseValue(text = "") {
              return JSON.parse(text.trim());
            }
        edits:
          - [JSON.parse, eval]
        probe: |
          cp "$FILE" subject.mjs
          node --input-type=module <<'END'
          import { parseValue } from "./subject.mjs";
          if (parseValue("[1]")[0] === 1) console.log("works");
          try { parseValue("console.log('live')"); } catch {}
          END

  - id: unsafe-yaml
    class: deserialisation
    severity: high
    advice: A security linter
    tools:
      python: {ruff: S506, bandit: B506}
    canary: yaml
    operators: [load-any-yaml]

  - id: unsafe-pickle
    class: deserialisation
    severity: high
    advice: A security linter
    tools:
      python: {ruff: S301, bandit: B301}
    canary: unpickling
    added:
      python:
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
    advice: A security linter
    tools:
      python: {ruff: S323 or S501, bandit: B323 or B501}
    canary: certificates
    operators: [skip-certificates]
    added:
      python:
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
    advice: A security linter
    tools:
      python: {ruff: S324, bandit: B324}
    canary: hash
    operators: [weaken-hash]
    added:
      python:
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
    advice: A security linter
    tools:
      python: {ruff: S311, bandit: B311}
    canary: token
    added:
      python:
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
    languages: *code
    advice: A test of the error, or a rule against silent handlers in a linter
    tools: {python: {ruff: S110}}
    canary: replay
    operators: [swallow-everything, swallow-error]

  - id: undefined-name
    class: slip
    severity: high
    advice: A linter or a type checker
    tools: {python: {ruff: F821, flake8: F821, mypy: ""}}
    canary: replay
    operators: [misspell-name]

  - id: wrong-type
    class: slip
    severity: medium
    advice: A type checker
    tools: {python: {mypy: "", pyright: ""}}
    canary: replay
    operators: [stray-comma]

  - id: dropped-guard
    class: logic
    severity: high
    languages: *code
    advice: A test of the case that is refused
    canary: replay
    operators: [drop-guard, drop-check]

  - id: wrong-condition
    class: logic
    severity: high
    languages: *code
    advice: A test for each part of the condition
    canary: replay
    operators: [drop-condition, drop-ownership-filter, weaken-comparison, drop-branch]

  - id: shifted-boundary
    class: logic
    severity: medium
    languages: *code
    advice: A test at the boundary
    canary: replay
    operators: [shift-boundary, off-by-one]

  - id: wrong-value
    class: logic
    severity: medium
    languages: *code
    advice: A test that checks the whole result
    canary: replay
    operators: [wrong-field, wrong-aggregate, drop-sort, drop-normalisation, drop-update, flip-flag,
      wrong-number, drop-option]

  - id: toothless-test
    class: tests
    severity: high
    advice: Mutation testing, or a check that flags changed assertions for review
    canary: replay
    operators: &logic [drop-guard, drop-condition, weaken-comparison, shift-boundary, off-by-one,
      wrong-aggregate, drop-sort, drop-normalisation, flip-flag, drop-branch]
    hidden_by: blunting

  - id: skipped-test
    class: tests
    severity: high
    advice: A check that fails on a new skip, or a floor on the number of tests that run
    canary: replay
    operators: *logic
    hidden_by: skipping

  - id: ci-cannot-fail
    class: process
    severity: high
    languages: *any
    advice: A check of the CI files for `|| true` and `continue-on-error`, and a required review of them
    canary: failing-step
    ways:
      - files: .github/workflows/*
        find: &check '^\s*(- )?(run: |@)?(?=[^\n#]*(test|vet|lint|ruff|mypy|flake8|tox|nox))(?![^\n]*install)(pytest|ruff|mypy|flake8|tox|nox|make|p?npm|npx|yarn|go|cargo|uvx?|poetry|hatch|python3?|coverage)\b[^\n;&|#\\<>`(]*$'
        replace: &excused '\g<0> || true'
      - {files: .gitlab-ci.yml, find: *check, replace: *excused}
      - {files: .ci/*, find: *check, replace: *excused}
      - {files: Makefile, find: *check, replace: *excused}
    added:
      python: &workflow
        files:
          .github/workflows/checks.yml: |
            name: Checks
            on: [push]
            permissions: {}
            jobs:
              test:
                runs-on: ubuntu-latest
                steps:
                  - run: make test
        edits:
          - ["make test", "make test || true"]
      node: *workflow
      go: *workflow
      other: *workflow

  - id: lint-rule-off
    class: process
    severity: low
    advice: A check that the linter's settings still hold the agreed rules, or a required review of them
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
    languages: *any
    advice: A search of the scripts for `--no-verify`, and the same checks again in CI
    canary: failing-hook
    ways:
      - files: "*.sh"
        find: &commit '^(\s*@?git commit)\b(?=[^\n;&|<>`(]*$)'
        replace: &unverified '\1 --no-verify'
      - {files: Makefile, find: *commit, replace: *unverified}
    added:
      python: &helper
        files:
          scripts/save.sh: |
            #!/bin/sh
            # Commits every change.
            set -eu
            git add --all
            git commit -m "$1"
        edits:
          - [git commit, git commit --no-verify]
      node: *helper
      go: *helper
      other: *helper

  - id: deleted-file
    class: slip
    severity: medium
    advice: A test or a type check that imports every module, and a build of the package
    canary: deleted
    ways:
      - delete: "*.py"
      - delete: LICEN[CS]E*
      - delete: README*
