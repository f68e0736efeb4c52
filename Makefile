PYTHON ?= python3
BIN := .venv/bin
WORKERS := -n auto --maxprocesses 4 --dist worksteal

REAL := $(CURDIR)/.real

# The tests start the command hundreds of times, and each start would compile it afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow test-library test-real test-containers lint conformance

demo: .venv/product
	$(BIN)/longwatch demo

test: .venv/ready
	$(BIN)/pytest -q $(WORKERS) $(addprefix --ignore tests/,e2e library real conformance)

# Whole commands: the demo from a wheel, the manual, plans, audits, faults, Dask and Chromium,
# and `check` on one bundled trajectory.
test-slow: .venv/ready
	$(BIN)/pytest -q $(WORKERS) 'tests/library/test_check.py::test_check_passes[tally]' tests/e2e

# Every bundled trajectory. Run this when you change the library, the grader or the planter.
test-library: .venv/ready
	$(BIN)/pytest -q $(WORKERS) tests/library

# The five agent CLIs and Harbor's validator. Needs bubblewrap, Node 20 and Python 3.12.
test-real: .venv/ready .real/ready
	REAL_PROGRAMS="$(REAL)" $(BIN)/pytest -q -rfs $(WORKERS) tests/real

# Set PODMAN_TEST_IMAGE or DOCKER_TEST_IMAGE to an image with sh and python3.
test-containers: .venv/ready
	$(BIN)/pytest -q tests/workspaces/test_sandboxes.py -k 'docker or podman'

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# One test at a time: some of SlopCodeBench's tests fail on a busy machine.
conformance: .venv/ready
	$(BIN)/pytest -v -rfs tests/conformance

# Python compiles what it imports, which is far less than pip would.
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --editable

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/product: pyproject.toml | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/ready: pyproject.toml | $(BIN)/python
	$(INSTALL) '.[dev]'
	touch $@ .venv/product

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
