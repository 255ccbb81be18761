PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test check lint bench reference

# The walk-through of the README, in a workspace that is thrown away afterwards.
demo: $(VENV)/has-plot
	@$(BIN)/python scripts/demo.py

test: $(VENV)/has-plot,praat,test
	$(BIN)/python -m pytest -q -n auto --dist worksteal

check: $(VENV)/has-praat
	$(BIN)/knnpraat check scripts/workflows.yaml

lint: $(VENV)/has-lint,plot,praat
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/has-bench
	$(BIN)/python -m compileall -q knnpraat
	$(BIN)/python scripts/benchmark.py $(JOBS)

reference: $(VENV)/has-plot
	$(BIN)/python scripts/reference.py docs/commands.md

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# Marks that knnpraat is installed with the extras named after "has-".
$(VENV)/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	$(BIN)/python -m compileall -q knnpraat
	@touch $@
