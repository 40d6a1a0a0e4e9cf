PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test browser wheel fuzz oldest bench sweep accuracy pictures clean

run: .venv/.run
	$(BIN)/bayesdraw run urn.yaml --draws 200

test: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n 2

# Needs Chromium on the PATH, or named in CHROMIUM.
browser: .venv/.browser
	$(BIN)/pytest -q tests/browser

# Builds the wheel, and runs the main job from it in a fresh environment outside the checkout.
wheel:
	rm -rf dist
	set -e; away=$$(mktemp -d); trap 'rm -rf "$$away"' EXIT; \
	$(PYTHON) -m venv "$$away"; \
	"$$away/bin/python" -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir dist .; \
	"$$away/bin/python" -m pip install --quiet --disable-pip-version-check dist/*.whl; \
	cd "$$away"; \
	bin/bayesdraw run urn.yaml --draws 200 > run.txt; \
	grep "Summary after 200 draws" run.txt; \
	bin/bayesdraw run medical-test --output lesson.html

fuzz: .venv/.test
	$(BIN)/pytest -q -n 2 -m hypothesis --hypothesis-profile=long

oldest:
	$(PYTHON) -m venv --clear .venv-oldest
	sed -n 's/^    "\(.*\)>=\([0-9.]*\).*/\1==\2/p' pyproject.toml > .venv-oldest/pins.txt
	.venv-oldest/bin/python -m pip install --quiet --requirement .venv-oldest/pins.txt --editable ".[test]"
	.venv-oldest/bin/pytest -q -n 2

bench: .venv/.bench
	$(BIN)/python tests/benchmarks/compare.py $(JOBS)

sweep: .venv/.run
	$(BIN)/python tests/benchmarks/sweep.py $(JOBS)

accuracy: .venv/.run
	$(BIN)/python tests/benchmarks/accuracy.py

pictures: .venv/.run
	$(BIN)/bayesdraw run urn.yaml --draws 200 --seed 3 --plot docs/urn.png > /dev/null

clean:
	rm -rf .venv .venv-oldest dist .hypothesis .mypy_cache .pytest_cache .ruff_cache

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q bayesdraw
	touch $@

.venv/.test .venv/.browser .venv/.bench: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	$(BIN)/python -m compileall -q bayesdraw
	touch $@
