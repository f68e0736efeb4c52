name: Longwatch gate
description: Fail a pull request that tangles a function or adds a large clone, and mark the lines.
inputs:
  base:
    description: The branch to compare with. By default the pull request's target, or else main.
    default: ""
  path:
    description: Check only this folder.
    default: ""
  sarif:
    description: Also write a SARIF report to this file.
    default: ""
  python:
    description: The Python, 3.11 or later, with which to install Longwatch.
    default: python3
runs:
  using: composite
  steps:
    - name: Install Longwatch
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      # -I, so that no module in the repository under test stands in for Python's own.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/longwatch"
        "$RUNNER_TEMP/longwatch/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
    - name: Fetch the base and the history
      shell: bash
      run: |
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --unshallow origin \
            '+refs/heads/*:refs/remotes/origin/*' "$(git rev-parse HEAD)"
        fi
    - name: Check the change
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        FOLDER: ${{ inputs.path }}
        SARIF: ${{ inputs.sarif }}
      run: |
        gate() {
          "$RUNNER_TEMP/longwatch/bin/longwatch" gate ${BASE:+--base "$BASE"} --path "$FOLDER" "$@"
        }
        # Each call exits with the verdict, and the last one's is the step's.
        set +e
        gate --format md >> "$GITHUB_STEP_SUMMARY"
        if [ -n "$SARIF" ]; then gate --format sarif --output "$SARIF"; fi
        gate --format github
