PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# What `make run` opens: `make run DATA=my-file.csv`. ARGS goes to the dashboard, or to pytest.
DATA ?= demo
ARGS ?=

.PHONY: run test lint benchmark

run: $(VENV)/ready $(VENV)/kernels-current
	$(BIN)/lsprof dashboard "$(DATA)" $(ARGS)

test: $(VENV)/ready-dev $(VENV)/kernels-current
	$(BIN)/python -m pytest --numprocesses 2 --dist loadscope $(ARGS)

lint: $(VENV)/ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy lsprof dashboard

benchmark: $(VENV)/ready-benchmarks $(VENV)/kernels-current
	$(BIN)/python benchmarks/speed.py $(ARGS)

# Each stamp is written last. An install that was cut short leaves `installing` behind, and may have left
# half a package, so the next try starts from an empty environment.
define install
	@$(PYTHON) -c 'import sys; sys.exit("lsprof needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	@if [ -e $(VENV)/installing ] || [ ! -x $(BIN)/pip ]; then $(PYTHON) -m venv --clear $(VENV); fi
	@touch $(VENV)/installing
	@echo 'Installing into $(VENV). This takes a minute or two, once.'
	$(BIN)/python -m pip install --disable-pip-version-check --quiet --editable "$(1)"
	@rm $(VENV)/installing
	@touch $(VENV)/ready $@
endef

INTERRUPTED := $(wildcard $(VENV)/installing)

$(VENV)/ready: pyproject.toml $(INTERRUPTED)
	$(call install,.)

$(VENV)/ready-%: pyproject.toml $(INTERRUPTED)
	$(call install,.[$*])

# numba recompiles a kernel when its own file changes, but not when a kernel that it calls does.
$(VENV)/kernels-current: $(shell grep -rlE '^@(kernel|intrinsic)' lsprof --include='*.py')
	@find lsprof -name '*.nb[ic]' -delete
	@touch $@
