PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python .ci/install.py
PYTEST := $(BIN)/pytest --dist loadfile --no-loadscope-reorder

# uv compiles nothing ahead, so each module's bytecode has to be kept when it is first imported.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run ui test test-whole test-fast slow lint docs constraints

run: .venv/installed
	@$(BIN)/bench-pipeline run

ui: .venv/installed
	@$(BIN)/bench-pipeline ui

# Three workers, because tests also wait: for Docker, for Dagster's sensors and for time limits.
test: .venv/installed-dev
	$(PYTEST) --numprocesses 3

# The same, on whole data sets in place of samples.
test-whole: .venv/installed-dev
	$(PYTEST) --numprocesses 3 --whole

test-fast: .venv/installed-dev
	$(PYTEST) --numprocesses 2 --fast -rfE

# As `test`. It also prints each file's seconds, and lists the tests that test-fast should leave out.
slow: .venv/installed-dev
	$(PYTEST) --numprocesses 3 --measure

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

docs: .venv/installed-dev
	$(BIN)/python docs/generate.py

# Pins the newest versions that pyproject.toml allows.
constraints:
	$(PYTHON) -m venv --clear .venv
	$(INSTALL) --upgrade -e '.[dev]' uv
	$(BIN)/python -m pip list --format freeze --exclude-editable --exclude pip > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv, once."
	@$(INSTALL) -c constraints.txt -e .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -c constraints.txt -e '.[dev]'
	@touch $@ .venv/installed
