PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-oldest-opencv lint benchmark requirements

run: .venv/installed
	$(BIN)/eigendash

test: .venv/installed-dev
	$(BIN)/python -m tests.browser.programs
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 8 --dist worksteal $(TESTS)

# Macs get the oldest OpenCV that pyproject.toml allows, so the code that uses it is tested on that.
test-oldest-opencv: .venv/installed-dev
	$(BIN)/uv pip install --quiet --python .venv --no-deps --target .venv/oldest-opencv \
		$$(grep -m1 -o '^opencv[^ ]*' requirements.txt)
	PYTHONPATH=.venv/oldest-opencv $(BIN)/pytest -q tests/detection tests/gallery/test_identifying.py

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed-dev .venv/opencv-contrib
	PYTHONPATH=.venv/opencv-contrib $(BIN)/python -m benchmarks $(PARTS)

requirements: .venv/installed-dev
	$(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 \
		--no-header --no-annotate --quiet -o requirements.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv -r requirements.txt -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv -r requirements.txt -e '.[dev]'
	touch $@

# The benchmarks' peers are among OpenCV's contributed modules. That wheel would overwrite the main
# one's cv2, so it gets a folder of its own.
.venv/opencv-contrib: requirements.txt | $(BIN)/uv
	rm -rf $@
	grep '^opencv' requirements.txt | sed 's/^opencv/opencv-contrib/' | \
		$(BIN)/uv pip install --quiet --python .venv --no-deps --target $@ -r -
