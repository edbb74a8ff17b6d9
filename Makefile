PYTHON ?= python3
BIN = .venv/bin
READY = .venv/installed
OLD_LAB ?= $(HOME)/.cache/rlteach/jupyterlab-4.4
QUICK = rlteach notebooks/02-direct-estimation.ipynb tests/test_course.py tests/test_pictures.py \
	tests/test_worlds.py

.PHONY: lab test test-quick test-binder test-old-numba lint bench notebooks animation pictures

lab: $(READY) .venv/notebooks
	$(BIN)/python -m rlteach.course.warming $$$$ .venv/notebooks & \
	exec $(BIN)/jupyter lab notebooks/00-start-here.ipynb --ServerApp.root_dir=. $(ARGS)

test: $(READY)
	$(BIN)/pytest -q -n auto --maxprocesses 4

test-quick: $(READY)
	$(BIN)/pytest -q -n auto --maxprocesses 4 $(QUICK)

# The browser tests again, with the page served by the JupyterLab that Binder installs.
test-binder: $(READY)
	$(PYTHON) -m venv $(OLD_LAB)
	$(OLD_LAB)/bin/python -m pip install -q 'jupyterlab==4.4.*' anywidget ipywidgets
	JUPYTERLAB_PYTHON=$(OLD_LAB)/bin/python $(BIN)/pytest -q tests/test_browser.py

# The compiler's tests again, on the oldest Numba that requirements.txt allows.
test-old-numba: $(READY)
	$(BIN)/python -m pip install -q --upgrade --target .venv/old-numba 'numba==0.62.0'
	PYTHONPATH=.venv/old-numba NUMBA_CACHE_DIR=.venv/old-numba/cache \
		$(BIN)/pytest -q -n auto --maxprocesses 4 --dist load tests/test_compiler.py rlteach/algorithms

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/deno lint
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(READY)
	$(BIN)/python -m pip install -q -e '.[bench]'
	$(BIN)/python -m benchmarks $(ARGS)

notebooks: $(READY)
	$(BIN)/python .ci/execute.py notebooks/*.ipynb

animation: $(READY)
	PYTHONPATH=. $(BIN)/python .ci/animate.py

pictures: $(READY)
	$(BIN)/python -m tests.manual

# The warm-up runs a copy, so that nothing that you then type in a notebook is run unasked.
.venv/notebooks: $(READY)
	rm -rf $@ && cp -r notebooks $@

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("rlteach needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -e '.[dev]'
	touch $@
