# Everything runs in .venv, which the first command makes.
PYTHON ?= $(shell for python in python3 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))' 2>/dev/null \
	&& echo $$python && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint bench

demo: .venv/product
	@$(BIN)/relbot demo $(NOTES)

test: .venv/tools
	$(BIN)/pytest --quiet --numprocesses auto

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/product
	$(BIN)/python -m benchmarks.speed $(NOTES)

.venv/product: pyproject.toml constraints.txt
	@test -n "$(PYTHON)" || { echo "relbot needs Python 3.11, 3.12 or 3.13. Get one from your package manager" \
		"(dnf install python3.12, apt install python3-venv) or with 'module load', then run: make PYTHON=python3.12"; exit 1; }
	@echo "Installing relbot into .venv ..."
	@$(PYTHON) -m venv .venv || { echo "Python's venv module is missing. On Debian: apt install python3-venv"; exit 1; }
	@$(INSTALL) --editable .
	@touch $@

.venv/tools: .venv/product
	@$(INSTALL) --editable '.[dev]'
	@touch $@
