# Each target first makes the environment in .conda/ and builds what it needs.

CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))) no-conda)
PRESET ?= release

IN = $(CONDA) run $(if $(filter conda,$(notdir $(CONDA))),--no-capture-output) -p "$(CURDIR)/$(1)"
RUN = $(call IN,.conda)
BUILD = build/$(PRESET)
PROFILE = build/qgis/profiles/default/QGIS/QGIS3.ini
IN_PROFILE = $(RUN) env QGIS_CUSTOM_CONFIG_PATH="$(CURDIR)/build/qgis"
CPP_FILES = $(shell find kernels engine python_bindings tests -name '*.[ch]pp' -o -name '*.cu' -o -name '*.cuh')

.PHONY: build install demo test qgis lint format bench endurance sanitize fuzz clean
.PHONY: manual packages conda-package wheel plugin-zip test-packages

build: $(BUILD)/build.ninja
	$(RUN) cmake --build --preset $(PRESET)

install: build
	$(RUN) cmake --install $(BUILD)

demo: install $(PROFILE)
	$(IN_PROFILE) QT_QPA_PLATFORM=offscreen python resources/demo/make_demo.py demo

test: install .conda-qt6/.made
	$(RUN) ctest --preset $(PRESET)
	$(RUN) pytest

qgis: install $(PROFILE)
	$(IN_PROFILE) qgis $(wildcard demo/demo.qgz)

lint: $(BUILD)/build.ninja
	$(RUN) clang-format --dry-run --Werror $(CPP_FILES)
	$(RUN) ruff format --check
	$(RUN) ruff check
	$(RUN) mypy
	$(RUN) python cmake/clang_tidy.py $(BUILD)

format: .conda/.made
	$(RUN) clang-format -i $(CPP_FILES)
	$(RUN) ruff format

manual: demo
	$(RUN) python docs/write_reference.py docs/reference.md
	$(IN_PROFILE) QT_QPA_PLATFORM=offscreen python resources/demo/picture.py demo docs/families.jpg

packages: conda-package wheel plugin-zip

conda-package: .conda-packaging/.made
	$(call IN,.conda-packaging) rattler-build build --recipe packaging/recipe.yaml --output-dir dist/conda

wheel: .conda/.made
	rm -f dist/terracast-*.whl
	$(RUN) pip wheel --no-build-isolation --no-deps --wheel-dir dist \
	    -C cmake.define.TERRACAST_LICENCES_FROM="$(CURDIR)/.conda" .

plugin-zip: $(BUILD)/build.ninja
	$(RUN) cmake --build --preset $(PRESET) --target plugin_zip
	mkdir -p dist
	cp $(BUILD)/terracast_qgis.zip dist

# It tests what `make packages` left in dist/, and builds the last commit from its git URL.
test-packages: install
	$(RUN) env TERRACAST_CONDA="$(CONDA)" pytest -o faulthandler_timeout=0 tests/packages

# make bench DEM=path/to/dem.tif BENCH="--family viewshed --into build/figures"
bench: install .conda-peers/.made
	$(RUN) python tests/benchmarks/run.py --programs $(BUILD)/bin --peers .conda-peers/bin $(if $(DEM),--dem "$(DEM)") $(BENCH)

endurance: install
	$(RUN) env PATH="$(CURDIR)/$(BUILD)/bin:$(CURDIR)/.conda/bin" python tests/benchmarks/endurance.py

sanitize:
	$(MAKE) build PRESET=sanitize
	$(RUN) ctest --preset sanitize

# make fuzz SECONDS=60. What a fuzzer finds lands in tests/fuzz/inputs, where it is a test.
SECONDS = 600
fuzz:
	$(MAKE) build PRESET=sanitize
	for parser in $(notdir $(wildcard tests/fuzz/inputs/*)); do \
	    mkdir -p build/corpus/$$parser && \
	    $(RUN) build/sanitize/bin/fuzz_$$parser build/corpus/$$parser tests/fuzz/inputs/$$parser \
	        -max_total_time=$(SECONDS) -timeout=10 -artifact_prefix=tests/fuzz/inputs/$$parser/ || exit; \
	done

clean:
	rm -rf build demo dist

$(BUILD)/build.ninja: .conda/.made CMakePresets.json
	$(RUN) cmake --preset $(PRESET)
	@touch $@

$(PROFILE):
	mkdir -p $(@D)
	cp resources/qgis_profile/QGIS3.ini $@

.conda/.made: environment.yml
.conda-peers/.made: tests/benchmarks/peers.yml
.conda-packaging/.made: packaging/tools.yml
.conda-qt6/.made: tests/qgis/qt6.yml
.conda/.made .conda-peers/.made .conda-packaging/.made .conda-qt6/.made:
	$(if $(filter no-conda,$(CONDA)),$(error Terracast needs micromamba, mamba or conda on the PATH))
	rm -rf $(@D)
	$(CONDA) env create --yes --quiet -p "$(CURDIR)/$(@D)" -f $<
	@touch $@
