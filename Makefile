PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed
BUILD := $(BIN)/jupyter-book build . --all --warningiserror --keep-going
PEERS := .venv-peers
# Let OpenBLAS choose its kernel: one fixed by the environment would slow the peers.
BENCH := env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/python -m benchmarks

.PHONY: book test lab refresh pdf lint test-delivery test-oldest clean
.PHONY: bench bench-interfaces bench-accuracy

book: $(READY)
	$(BUILD)

test: $(READY)
	$(BIN)/pytest

lab: $(READY)
	$(BIN)/jupyter lab book/index.ipynb

# Store the notebooks' outputs afresh: all of them, or NOTEBOOKS="book/a.ipynb ...".
refresh: $(READY)
	$(BIN)/python -m tools.refresh $(NOTEBOOKS)

pdf: $(READY)
	$(BUILD) --builder pdflatex

lint: $(READY)-ci
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The site and JupyterLab in Chromium, the wheel, and nbgrader. Run `make book` first.
test-delivery: $(READY)-ci
	$(BIN)/pytest tests/delivery

# The package's tests, on the lowest versions that pyproject.toml allows.
test-oldest: $(READY)-ci
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-oldest
	$(BIN)/uv pip install --quiet --python .venv-oldest --resolution lowest-direct -e ".[test]"
	.venv-oldest/bin/pytest spiketutor tests

# Each of these three rewrites its own tables in book/speed.md.
bench: $(READY) $(PEERS)/installed
	$(BENCH) speed --peers $(PEERS)/bin/python

bench-interfaces: $(READY)
	$(BENCH) interfaces
	$(BENCH) build

bench-accuracy: $(READY)
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[bench]"
	$(BENCH) panel
	$(BENCH) calibration
	$(BENCH) public

clean:
	rm -rf _build

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[book,test]"
	touch $@

$(READY)-ci: $(READY)
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[ci]"
	touch $@

$(PEERS)/installed: benchmarks/peers.txt
	$(PYTHON) -m venv --clear $(PEERS)
	$(PEERS)/bin/python -m pip install --quiet -r benchmarks/peers.txt
	touch $@
