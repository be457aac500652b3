PYTHON ?= python3
BIN := .venv/bin
DECLARATIONS := $(shell find engine worker -name '*.pxd')

.PHONY: install demo test slow soak lint kafka quality bench clean

# A make of its own for the second step, which would otherwise repeat what pip has just compiled.
install: .venv/.installed
	@$(MAKE) --silent --no-print-directory .venv/.compiled
	@$(BIN)/python -m compileall -q engine worker

.venv/.installed: pyproject.toml constraints.txt
	@echo 'Installing into .venv and compiling. This takes a few minutes, once.'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/.compiled

.venv/.compiled: $(DECLARATIONS) $(DECLARATIONS:.pxd=.py)
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

demo: install
	$(BIN)/foreshock demo

test: install
	$(BIN)/pytest --quiet --numprocesses 2 --uncompiled tests/engine
	$(BIN)/pytest --quiet --numprocesses 3 --dist worksteal

slow: install
	$(BIN)/pytest --quiet -m slow

soak: install
	$(BIN)/python -m tests.kafka.soak

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

kafka: install
	$(BIN)/python -m tests.kafka.broker

quality: install
	$(BIN)/pip install --quiet --requirement benchmarks/watching/peers.txt
	$(BIN)/python -m benchmarks.quality
	$(BIN)/python -m benchmarks.watching

bench: install
	$(BIN)/python -m benchmarks.speed

clean:
	rm -rf .venv build dist $$(find engine worker -name '*.so' -o -name '*.egg-info')
