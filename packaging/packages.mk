# The packages, which go to dist/, and their tests. Run these from the top folder.

# A mirror of Debian, for libraries' sources and for the systems that the tests run in
DEBIAN_MIRROR ?= $(shell apt-get indextargets --format '$$(REPO_URI)' 'Label: Debian' | head -n 1)
IN_PARALLEL = env CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS)
PACKAGE_TESTS = $(RUN) env TERRACAST_CONDA="$(CONDA)" pytest -o faulthandler_timeout=0

.PHONY: packages conda-package plain-wheel wheel archive windows-libraries windows plugin-zip
.PHONY: test-packages test-conda test-linux test-windows test-arm64

# The plugin comes last, since it lists the archives.
packages: conda-package wheel archive windows plugin-zip

conda-package: .conda-packaging/.made
	$(call IN,.conda-packaging) rattler-build build --recipe packaging/recipe.yaml --output-dir dist/conda

plain-wheel: .conda-linux/.made
	rm -rf build/linux/plain
	$(call IN,.conda-linux) $(IN_PARALLEL) pip wheel --no-build-isolation --no-deps \
	    --wheel-dir build/linux/plain -C build-dir=build/linux/cmake -C wheel.py-api=cp312 \
	    -C cmake.define.TERRACAST_LICENCES_FROM="$(CURDIR)/.conda-linux" .

wheel archive: plain-wheel
	mkdir -p dist
	$(call IN,.conda-linux) python packaging/pack_linux.py $@ build/linux/plain/*.whl dist

# $(call CROSS_LIBRARIES,platform,environment)
define CROSS_LIBRARIES
$(call IN,$(2)) cmake -S packaging/$(1) -B build/$(1)-libraries -G Ninja -DDEBIAN_MIRROR="$(DEBIAN_MIRROR)"
$(call IN,$(2)) $(IN_PARALLEL) cmake --build build/$(1)-libraries
endef

windows-libraries: .conda-mingw/.made .conda-windows/.made
	$(call CROSS_LIBRARIES,windows,.conda-mingw)

build/windows-cudart/.made: packaging/windows/cudart.txt .conda/.made
	rm -rf $(@D)
	$(RUN) pip install --quiet --platform win_amd64 --only-binary :all: --target $(@D) --requirement $<
	@touch $@

# It takes its fatbins from the build for Linux.
windows: windows-libraries plain-wheel build/windows-cudart/.made
	$(call IN,.conda-mingw) cmake --preset windows
	$(call IN,.conda-mingw) $(IN_PARALLEL) cmake --build build/windows --target terracast
	mkdir -p dist
	$(RUN) python packaging/pack_windows.py dist

plugin-zip: $(BUILD)/build.ninja
	$(MAKE_TARGET) plugin_zip
	mkdir -p dist
	$(RUN) python packaging/pack_plugin.py $(BUILD)/terracast_qgis.zip dist

# Each part tests what `make packages` left in dist/.
test-packages: test-conda test-linux test-windows test-arm64

# It also builds the last commit from its git URL.
test-conda: install
	$(PACKAGE_TESTS) tests/packages/test_conda.py

test-linux: install .conda-linux/.made .conda-packaging/.made build/debian13/.made
	$(PACKAGE_TESTS) $(patsubst %,tests/packages/test_%.py,archive wheel plugin_zip debian)

test-windows: install
	$(call IN,.conda-mingw) $(IN_PARALLEL) cmake --build build/windows --target kernel_tests engine_tests
	$(PACKAGE_TESTS) --numprocesses $(JOBS) tests/packages/test_windows.py

test-arm64: install .conda-clang/.made build/arm64-system/.made
	$(call CROSS_LIBRARIES,arm64,.conda-clang)
	$(call IN,.conda-clang) cmake --preset arm64
	$(call IN,.conda-clang) $(IN_PARALLEL) cmake --build build/arm64 --target terracast kernel_tests engine_tests
	$(PACKAGE_TESTS) --numprocesses $(JOBS) tests/packages/test_arm64.py

build/debian13/.made:
	rm -rf $(@D)
	debootstrap --variant=minbase trixie $(@D) $(DEBIAN_MIRROR)
	DEBIAN_FRONTEND=noninteractive chroot $(@D) apt-get install --yes --no-install-recommends \
	    qgis python3-qgis python3-gdal fonts-dejavu-core
	@touch $@

ARM64_PACKAGES = base-files libstdc++-14-dev libproj-dev libgeos-dev zlib1g-dev \
    libtbb-dev libfmt-dev libnlopt-cxx-dev libtomlplusplus-dev nlohmann-json3-dev \
    libhowardhinnant-date-dev libgmock-dev libssl-dev
build/arm64-system/.made:
	rm -rf $(@D)
	mmdebstrap --variant=extract --arch=arm64 --include="$(ARM64_PACKAGES)" trixie $(@D) $(DEBIAN_MIRROR)
	@touch $@

PACKAGING_ENVIRONMENTS = $(patsubst %,.conda-%/.made,packaging linux mingw windows clang)
.conda-packaging/.made: packaging/tools.yml
.conda-linux/.made: packaging/linux.yml
.conda-linux/.made: SOLVE_WITH = CONDA_OVERRIDE_GLIBC=2.28
.conda-mingw/.made: packaging/windows/compiler.yml
.conda-windows/.made: packaging/windows/libraries.yml
.conda-windows/.made: SOLVE_WITH = CONDA_SUBDIR=win-64
.conda-clang/.made: packaging/arm64/compiler.yml
