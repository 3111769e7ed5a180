PYTHON ?= $(shell command -v python3.11 || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet -c constraints.txt -e
# Three workers keep two cores busy, since many tests wait for a process.
PYTEST := $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

# The tests start hundreds of processes, and each would otherwise compile its libraries anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint pytest test-system format protos gpu

# Starts the four services, weighs a sample recipe over gRPC, and stops them.
demo: .venv/.runtime
	$(BIN)/kitchenscale up --port 0 --metrics-port 0 --no-web $(BIN)/kitchenscale weigh examples/prawn-curry.txt

# The linters run beside the tests, since mypy alone would leave a core idle.
test: .venv/.dev
	$(MAKE) --no-print-directory --jobs=2 lint pytest

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

pytest: .venv/.dev
	$(PYTEST) -m 'not system'

# Installs, Kubernetes, Prometheus, upgrades and long training runs.
# They need a package index, and the programs that .ci/run installs.
test-system: .venv/.dev
	$(PYTEST) -m system

format: .venv/.dev
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

protos: .venv/.dev
	$(BIN)/python protos/generate.py
	$(BIN)/python protos/openapi.py

# The parity tests and the benchmark, on a machine with a GPU: make gpu RECIPES=recipes.jsonl
gpu: .venv/.dev
	$(INSTALL) '.[cuda]'
	$(BIN)/kitchenscale info --device cuda
	$(BIN)/pytest tests/predictors/test_backends.py
	$(BIN)/python -m benchmarks.gpu $(RECIPES)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[dev,train,tracing]' --no-compile
	touch $@ .venv/.runtime
