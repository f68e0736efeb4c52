PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint conformance

demo: .venv/ready
	$(BIN)/longwatch demo

test: .venv/ready
	$(BIN)/pytest -q -n auto --maxprocesses 4 --ignore tests/conformance

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# One test at a time: some of SlopCodeBench's tests fail on a busy machine.
conformance: .venv/ready
	$(BIN)/pytest -v tests/conformance

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
