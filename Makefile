# Shortcuts for the presets of CMakePresets.json. Each installs the Debian packages that it lacks.

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PREFIX ?= /usr/local
COMPILER = build-essential cmake
MAKEFLAGS += --no-print-directory

build_preset = cmake --preset $(1) --log-level=WARNING $(CMAKE_FLAGS) >/dev/null && cmake --build --preset $(1) -j $(JOBS) -- -s

.PHONY: all run library test asan tsan bench install clean

all: ## build/kickdrift, the libraries and the examples
	@tools/need $(COMPILER) pkg-config libyaml-dev libcgif-dev
	@$(call build_preset,release)

run: all ## race four integrators around a star
	@build/kickdrift race

library: ## the library alone, in build-library/
	@tools/need $(COMPILER)
	@$(call build_preset,library)

test asan tsan: ## the tests: plain, under ASan and UBSan, under TSan
	@tools/need $(COMPILER) pkg-config libyaml-dev libcgif-dev check
	@$(call build_preset,$@)
	@ctest --preset $@ -j $(JOBS)

bench: ## against the peers; ONLY="name ..." chooses
	@tools/need $(COMPILER) pkg-config libyaml-dev libcgif-dev
	@bench/run $(ONLY)

install: all
	cmake --install build --prefix "$(PREFIX)"

clean:
	rm -rf build build-*/
