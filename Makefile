PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup up test check bench

setup: .venv/.ready

.venv/.ready: pyproject.toml $(wildcard requirements*.txt)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -e . -r requirements-dev.txt
	touch $@

up: setup
	exec $(BIN)/rankline up

test: setup
	$(BIN)/pytest -q -n auto --dist loadfile

check: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup
	$(BIN)/python -m benchmarks $(ONLY)
