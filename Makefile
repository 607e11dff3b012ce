PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test

run: .venv/.app
	$(BIN)/seb-gcn app

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

.venv/.app: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install torch==2.16.0 -e .
	touch $@

.venv/.dev: .venv/.app
	$(BIN)/pip install torch==2.16.0 -e ".[dev]"
	touch $@
