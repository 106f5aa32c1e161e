PYTHON ?= $(firstword $(foreach name,python3.11 python3,$(shell command -v $(name))))
BIN := .venv/bin
# Or each process that a run starts would compile every module again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: verify test test-slow experiments gpu lint baseline mutants

# The main job. Options go in ARGS, as in: make verify ARGS=--lemma-profile=quick
# Checks hold no asserts and leave no garbage to report, so pytest is spared looking for either.
verify: .venv/.installed
	$(BIN)/pytest -n auto --dist worksteal --assert=plain -p no:unraisableexception checks/ $(ARGS)

test: .venv/.installed-dev
	$(BIN)/pytest -n auto --dist worksteal -m "not slow" tests/ $(ARGS)

test-slow: .venv/.installed-dev
	$(BIN)/pytest -n auto --dist worksteal -m slow tests/ $(ARGS)

# About an hour on 2 cores, on Debian's dataset-fashion-mnist. CIFAR-10 in LEMMACHECK_DATA adds more.
experiments: .venv/.installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check torch==2.13.0
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[text,benchmarks]"
	$(BIN)/lemmacheck verify checks/experiments --experiments --controls --timeout 7200 \
		--out reports/experiments $(ARGS)

# With CIFAR=FOLDER it goes on to the papers' own experiments. CUPY names the build for your CUDA.
CUPY ?= cupy-cuda13x
gpu:
	@nvidia-smi -L 2>/dev/null || { echo "There is no NVIDIA GPU here, so nothing was run."; exit 1; }
	$(MAKE) .venv/.installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[experiments]" $(CUPY)
	$(BIN)/python benchmarks/gpu.py $(ARGS)
ifdef CIFAR
	$(BIN)/lemmacheck experiment cutmix-cifar10 --data "$(CIFAR)"
	$(BIN)/lemmacheck experiment forgetting-cifar10 --data "$(CIFAR)"
endif

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

baseline: ARGS += --lemma-controls
baseline: verify
	$(BIN)/lemmacheck baseline

# About 20 minutes on 2 cores. Options go in ARGS, as in: make mutants ARGS=--count=50
mutants: .venv/.installed-dev
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[mutants]"
	$(BIN)/python benchmarks/mutants.py $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev,cluster]"
	touch $@ .venv/.installed
