# `make demo` and `make test` each set up what they need. They want Python 3.11+ and a C++17 compiler.
PYTHON ?= python3
BIN := .venv/bin
NATIVE := CMakeLists.txt pyproject.toml $(shell find native -type f)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint sanitize

demo: .venv/installed
	$(BIN)/chuviet restore "toi yeu viet nam"

test: .venv/installed-dev
	$(BIN)/python -m pytest -q

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests that drive native code, on a build with AddressSanitizer and UndefinedBehaviorSanitizer.
sanitize: .venv/installed-dev
	$(INSTALL) --no-deps --upgrade --target build/sanitized -C cmake.define.CHUVIET_SANITIZE=ON \
		-C install.strip=false -C build-dir=build/sanitized-objects .
	PYTHONPATH=$(CURDIR)/build/sanitized:$$($(BIN)/python -c 'import site; print(site.getsitepackages()[0])') \
		LD_PRELOAD="$$($(CXX) -print-file-name=libasan.so) $$($(CXX) -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0 \
		$(BIN)/python -S -m pytest -q --capture=sys tests/formats tests/integrations tests/lm tests/search \
		tests/store tests/tasks tests/text --ignore tests/lm/test_neural.py --ignore tests/lm/test_rnn_model.py

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/installed: .venv/pyvenv.cfg $(NATIVE)
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: .venv/pyvenv.cfg $(NATIVE)
	$(INSTALL) --editable '.[dev]'
	$(INSTALL) --no-deps pyctcdecode==0.5.0  # it works with NumPy 2, but would install NumPy 1
	touch $@ .venv/installed
