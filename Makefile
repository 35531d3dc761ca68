# Each target installs what it needs into .venv. For example: make run ARGS="--camera 1"
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --prefer-binary
# NumPy's own threads would spin on the cores that other tests need. Without bytecode, every
# server that a test starts would compile the package again.
TEST := OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

.PHONY: run demo test test-fast test-training lint

run: .venv/.has-run
	$(BIN)/scorekeeper serve $(ARGS)

demo: .venv/.has-run
	$(BIN)/scorekeeper serve --camera demo $(ARGS)

test: .venv/.has-test
	$(TEST) $(ARGS)

test-fast: .venv/.has-test
	$(TEST) -m "not slow" $(ARGS)

test-training: .venv/.has-test .venv/.has-train
	$(BIN)/pytest tests/models/check_*.py $(ARGS)

lint: .venv/.has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	npx --yes @biomejs/biome@2.6.11 ci

.venv/.has-run: pyproject.toml | $(BIN)/pip
	@echo "Installing the scorekeeper. The first time takes a minute or two."
	$(INSTALL) --editable .
	@touch $@

.venv/.has-test .venv/.has-lint .venv/.has-train: .venv/.has-%: pyproject.toml | $(BIN)/pip
	@echo "Installing the scorekeeper and its $* tools."
	$(INSTALL) --editable ".[$*]"
	@touch $@ .venv/.has-run

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null || { \
	  echo "The scorekeeper needs Python 3.11 to 3.14, and $(PYTHON) is another or is missing."; \
	  echo "Install one from python.org or your package manager, then name it if need be:"; \
	  echo "    make $(MAKECMDGOALS) PYTHON=python3.13"; exit 1; } >&2
	@$(PYTHON) -c 'import sys; sys.exit(sys.maxsize < 2**32)' || { \
	  echo "The scorekeeper needs a 64-bit system. On a Raspberry Pi, install the 64-bit OS."; \
	  exit 1; } >&2
	@$(PYTHON) -m venv .venv || { \
	  echo "Python could not make .venv. On Debian or Ubuntu: sudo apt install python3-venv"; \
	  exit 1; } >&2
