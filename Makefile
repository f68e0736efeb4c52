PYTHON ?= python3
BIN := .venv/bin
WORKERS := -n auto --maxprocesses 4 --dist worksteal

REAL := $(CURDIR)/.real

# The tests start the command hundreds of times, and each start would compile it afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow test-real test-containers lint conformance

demo: .venv/ready
	$(BIN)/longwatch demo

test: .venv/ready
	$(BIN)/pytest -q $(WORKERS) --ignore tests/conformance --ignore tests/slow --ignore tests/real

# The demo from a wheel, the manual, the library, whole plans and audits, faults, Dask and Chromium.
test-slow: .venv/ready
	$(BIN)/pytest -q $(WORKERS) tests/slow

# The five agent CLIs and Harbor's validator. Needs bubblewrap, Node 20 and Python 3.12.
test-real: .venv/ready .real/ready
	REAL_PROGRAMS="$(REAL)" $(BIN)/pytest -q -rfs $(WORKERS) tests/real

# Set PODMAN_TEST_IMAGE or DOCKER_TEST_IMAGE to an image with sh and python3.
test-containers: .venv/ready
	$(BIN)/pytest -q tests/test_sandboxes.py -k 'docker or podman'

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# One test at a time: some of SlopCodeBench's tests fail on a busy machine.
conformance: .venv/ready
	$(BIN)/pytest -v -rfs tests/conformance

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

# mini-swe-agent 2.4.6 fails to price a reply with the newest litellm.
.real/ready: Makefile | .venv/ready
	npm install --prefix .real --no-package-lock --no-audit --no-fund \
		@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 \
		@google/gemini-cli@0.72.0 opencode-ai@1.19.5
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .real/mini
	$(BIN)/uv pip install --quiet --python .real/mini --compile-bytecode \
		mini-swe-agent==2.4.6 litellm==1.99.4
	$(BIN)/uv venv --quiet --clear .real/harbor --python "$$($(BIN)/python -c \
		'from workspaces.interpreters import *; print(find_interpreter("3.12").executable)')"
	$(BIN)/uv pip install --quiet --python .real/harbor harbor==0.26.0
	touch $@
