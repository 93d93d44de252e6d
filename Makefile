PYTHON ?= python3
BIN := .venv/bin
DEMO := demo-workspace

.PHONY: demo test install

demo: install  ## Evaluate WSJSSC and TCNN with the official toolkit on drawn sequences, and print the table
	$(BIN)/vot-trackers workspace --workspace $(DEMO) --demo
	$(BIN)/vot evaluate --workspace $(DEMO) WSJSSC TCNN
	$(BIN)/vot-trackers report --workspace $(DEMO) WSJSSC TCNN

test: install  ## Lint, check types, run the tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

install: .venv/installed

# The toolkit requires opencv-python, which cannot load without the system's libGL. The headless build can, but
# all builds install the same folder, so the others must go first.
.venv/installed: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable ".[dev,masks]"
	$(BIN)/python -c "import cv2" 2>/dev/null || { \
		$(BIN)/python -m pip uninstall --yes opencv-python opencv-python-headless && \
		$(BIN)/python -m pip install opencv-python-headless; }
	touch $@
