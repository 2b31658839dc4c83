PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
# pip compiles what it installs, but not an editable package.
COMPILE := $(BIN)/python -m compileall -q sayso
QUICK := $(addprefix tests/,handlers editing marks pipeline summaries store/test_record.py \
	store/test_words.py language/test_templates.py language/test_policy.py \
	bridge/test_http.py bridge/test_socket.py)

.PHONY: run test quick lint bench faults

run: .venv/run.installed
	$(BIN)/sayso serve

# Tests wait on servers much of the time, so three workers suit even two cores.
test: .venv/dev.installed
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 3 --dist worksteal

# No browser, fault run, model scoring, or server in a process of its own.
quick: .venv/dev.installed
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist worksteal $(QUICK)

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes @biomejs/biome@2.6.9 lint --error-on-warnings

bench: .venv/bench.installed
	$(BIN)/python -m benchmarks $(ARGS)

faults: .venv/dev.installed
	$(BIN)/python -m tests.faults $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Sayso into .venv"
	$(INSTALL) .
	@$(COMPILE)
	@touch $@

.venv/%.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[$*]'
	@$(COMPILE)
	@touch $@
