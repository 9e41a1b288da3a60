PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test install test-oldest-opencv lint benchmark requirements

run:
	$(PYTHON) tasks.py run

test:
	$(PYTHON) tasks.py test $(TESTS)

install:
	$(PYTHON) tasks.py install

# Macs get the oldest OpenCV that pyproject.toml allows, so the code that uses it is tested on that.
test-oldest-opencv: install
	$(BIN)/uv pip install --quiet --python .venv --no-deps --target .venv/oldest-opencv \
		$$(grep -m1 -o '^opencv[^ ]*' requirements.txt)
	PYTHONPATH=.venv/oldest-opencv $(BIN)/pytest -q tests/detection tests/gallery/test_identifying.py

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: install .venv/opencv-contrib
	PYTHONPATH=.venv/opencv-contrib $(BIN)/python -m benchmarks $(PARTS)

requirements: install
	$(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 \
		--no-header --no-annotate --quiet -o requirements.txt

# The benchmarks' peers are among OpenCV's contributed modules. That wheel would overwrite the main
# one's cv2, so it gets a folder of its own.
.venv/opencv-contrib: requirements.txt | install
	rm -rf $@
	grep '^opencv' requirements.txt | sed 's/^opencv/opencv-contrib/' | \
		$(BIN)/uv pip install --quiet --python .venv --no-deps --target $@ -r -
