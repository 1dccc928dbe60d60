PYTHON ?= python3
# Optional parts to install as well, such as EXTRAS=deep,cluster.
EXTRAS ?=

BIN := .venv/bin
comma := ,
WITH := $(if $(EXTRAS),$(comma)$(EXTRAS))

.PHONY: run test lint

run: .venv/.installed-$(EXTRAS)
	$(BIN)/cbir $(ARGS)

test: .venv/.installed-dev$(WITH)
	$(BIN)/pytest $(ARGS)

lint: .venv/.installed-dev$(WITH)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("CBIR Lab needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed-: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install -e .
	@touch $@

.venv/.installed-%: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install -e ".[$*]"
	@touch $@
