# CONTRIBUTING.md describes these targets.

TOOLS := $(CURDIR)/build/tools
export PATH := $(TOOLS)/venv/bin:$(TOOLS)/bin:$(PATH)
export PYTHONPATH := $(CURDIR)/build/python

JOBS := $(shell nproc)
CONFIGURE := cmake -G Ninja -S . --log-level=WARNING -DCMAKE_PREFIX_PATH='$(TOOLS)/blst' $(if $(CI),-DTERCET_WERROR=ON)
NINJA := ninja -j $(JOBS) $(if $(MAKE_TERMOUT),,--quiet)
LIST_FILES := git ls-files --cached --others --exclude-standard
FILES ?= $(shell $(LIST_FILES) '*.c')
T ?=

.PHONY: build drivers setup demo test test-c test-python sanitize sanitize-program format lint tidy clean

build: build/build.ninja
	@$(NINJA) -C build

# Set-up touches the stamp when it installs something that the build looks for.
build/build.ninja: $(wildcard build/tools/stamp)
	@$(CONFIGURE) -B build
	@touch $@

drivers: build
	@$(NINJA) -C build drivers

setup:
	@tools/setup.sh

demo: setup
	@$(MAKE) --no-print-directory build
	@tools/demo.sh

test: setup
	@$(MAKE) --no-print-directory test-c
	@$(MAKE) --no-print-directory test-python

test-c: drivers
	@$(NINJA) -C build c-tests
	@ctest --test-dir build -j $(JOBS) --output-on-failure --no-tests=error -R '$(or $(T),.)'

test-python: build
	@pytest -q $(if $(T),$(T),-n $(JOBS))

sanitize:
	@$(CONFIGURE) -B build/sanitize -DCMAKE_BUILD_TYPE=Debug -DTERCET_SANITIZE=ON -DTERCET_PYTHON=OFF
	@$(NINJA) -C build/sanitize tercet c-tests
	@ctest --test-dir build/sanitize -j $(JOBS) --output-on-failure --no-tests=error -R '$(or $(T),.)'

# Field view's tests run mostly inside Python, and ASan's own bookkeeping grows with every edit.
sanitize-program: drivers
	@$(NINJA) -C build/sanitize tercet drivers
	@TERCET=build/sanitize/bin/tercet ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 \
		pytest -q -n $(JOBS) --ignore tests/field --ignore tests/emulator -k 'not memory_stays_flat'

format:
	@{ git diff --name-only --diff-filter=d HEAD -- '*.[ch]'; git ls-files --others --exclude-standard '*.[ch]'; } | xargs -r clang-format -i
	@ruff format -q
	@ruff check -q --fix

lint:
	$(LIST_FILES) '*.[ch]' | xargs clang-format --dry-run --Werror
	ruff format --check -q
	ruff check -q
	mypy
	python tools/check_layers.py
	@$(MAKE) --no-print-directory tidy

tidy: build/build.ninja
	@printf '%s\n' $(FILES) | xargs -P $(JOBS) -n 8 clang-tidy -p build --quiet --extra-arg=-fno-caret-diagnostics

clean:
	find build -mindepth 1 -maxdepth 1 ! -name tools -exec rm -rf {} +
