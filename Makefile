PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test fuzz bench sweep accuracy pictures clean

run: .venv/.run
	$(BIN)/bayesdraw run urn.yaml --draws 200

test: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n 2

fuzz: .venv/.test
	$(BIN)/pytest -q -n 2 tests/test_fuzz.py --hypothesis-profile=long

bench: .venv/.bench
	$(BIN)/python tests/benchmarks/compare.py $(JOBS)

sweep: .venv/.run
	$(BIN)/python tests/benchmarks/sweep.py $(JOBS)

accuracy: .venv/.run
	$(BIN)/python tests/benchmarks/accuracy.py

pictures: .venv/.run
	$(BIN)/python docs/pictures.py

clean:
	rm -rf .venv dist .hypothesis .mypy_cache .pytest_cache .ruff_cache

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q bayesdraw
	touch $@

.venv/.test .venv/.bench: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	$(BIN)/python -m compileall -q bayesdraw
	touch $@
