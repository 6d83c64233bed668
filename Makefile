PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# What `make run` opens: `make run DATA=my-file.csv`. ARGS goes to the dashboard, or to pytest.
DATA ?= demo
ARGS ?=

.PHONY: run test lint benchmark

run: $(VENV)/ready
	$(BIN)/lsprof dashboard "$(DATA)" $(ARGS)

test: $(VENV)/ready-dev
	$(BIN)/python -m pytest --numprocesses 2 --dist loadscope $(ARGS)

lint: $(VENV)/ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy lsprof dashboard

benchmark: $(VENV)/ready-benchmarks
	$(BIN)/python benchmarks/speed.py $(ARGS)

# Each stamp is written last. An install that was cut short leaves `installing` behind, and may have left
# half a package, so the next try starts from an empty environment.
define install
	@$(PYTHON) -c 'import sys; sys.exit("lsprof needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	@if [ -e $(VENV)/installing ] || [ ! -x $(BIN)/pip ]; then $(PYTHON) -m venv --clear $(VENV); fi
	@touch $(VENV)/installing
	@echo 'Installing into $(VENV). This takes a minute or two, once.'
	$(BIN)/python -m pip install --disable-pip-version-check --quiet --constraint constraints.txt --editable "$(1)"
	@rm $(VENV)/installing
	@touch $(VENV)/ready $@
endef

INTERRUPTED := $(wildcard $(VENV)/installing)

$(VENV)/ready: pyproject.toml constraints.txt $(INTERRUPTED)
	$(call install,.)

$(VENV)/ready-%: pyproject.toml constraints.txt $(INTERRUPTED)
	$(call install,.[$*])
