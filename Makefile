PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test fuzz lint clean

demo: .venv/base
	$(BIN)/sayso mine examples/reviews.csv
	$(BIN)/python examples/make_demo_export.py .venv/demo.csv
	$(BIN)/sayso report .venv/demo.csv -o report.html

# Without Java, the tests on Spark are skipped, and -rs prints why.
test: .venv/dev
	$(BIN)/python -m pytest -q -rs

fuzz: .venv/dev
	SAYSO_FUZZ_SECONDS=120 $(BIN)/python -m pytest -q -s tests/fuzz

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

clean:
	rm -rf .venv report.html

.venv/base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP) -e .
	touch $@

# PyTorch is pinned here so that the training tests' seeded results stay put.
.venv/dev: .venv/base
	$(PIP) torch==2.13.0
	$(PIP) -e ".[train,methods,label,spark,dev]"
	sh scripts/install-spacy-model.sh $(BIN)/python
	touch $@
