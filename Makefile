PYTHON ?= python3
BIN := .venv/bin
COMPOSE := docker compose -f infra/local/compose.yaml
ON_A_CLUSTER := $(addprefix tests/boards/,test_ranking_cases.py test_reads_equal_a_sorted_list.py test_races.py) \
	$(addprefix tests/fantasy/,test_cases.py test_standings.py test_settlement.py) tests/friends

.PHONY: setup up test test-localstack check bench chaos fuzz

setup: .venv/.ready

.venv/.ready: pyproject.toml $(wildcard requirements*.txt)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -e . -r requirements-dev.txt
	touch $@

up: setup
	exec $(BIN)/rankline up

test: setup
	$(BIN)/pytest -q -n auto --dist loadfile
	$(BIN)/pytest -q -n auto --dist loadfile --cluster $(ON_A_CLUSTER)

# With LOCALSTACK_HOST set, uses that LocalStack and starts no container.
test-localstack: setup
	$(if $(LOCALSTACK_HOST),,$(COMPOSE) up --wait localstack)
	RANKLINE_LOCAL_AWS=localstack $(BIN)/pytest -q tests/local/test_end_to_end.py tests/local/test_queues.py; \
	status=$$?; $(if $(LOCALSTACK_HOST),,$(COMPOSE) down;) exit $$status

check: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.measuring: .venv/.ready
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-measure.txt
	touch $@

bench: .venv/.measuring
	$(BIN)/python -m benchmarks $(ONLY)

chaos: setup
	$(BIN)/python -m tests.chaos $(OPTIONS)

fuzz: .venv/.measuring
	for parser in sort_key cursor rule_set score_file; do \
		$(BIN)/python -m tests.fuzzing $$parser -max_total_time=180 $(OPTIONS) || exit; \
	done
