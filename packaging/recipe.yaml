# For rattler-build. `make conda-package` builds it into dist/conda.
context:
  version: 0.1.0

package:
  name: terracast
  version: ${{ version }}

source:
  path: ..

build:
  script:
    - >-
      cmake -S . -B build -G Ninja $CMAKE_ARGS -DPython_EXECUTABLE=$PYTHON -DTERRACAST_CUDA=ON
      "-DTERRACAST_LICENCES_FROM=$PREFIX;$BUILD_PREFIX"
    - cmake --build build --parallel $CPU_COUNT
    - cmake --install build

requirements:
  build:
    - gxx_linux-64 14.*
    - sysroot_linux-64 2.28.*
    - cuda-nvcc_linux-64 12.9.*
    - cccl 2.8.*  # For CUB's licence, which the toolkit's own copy lacks
    - cmake 4.*
    - ninja
    - bison
  host:
    # Not linked. It makes the solver choose the GDAL, PROJ and Python that QGIS has.
    - qgis 3.44.*
    - python 3.12.*
    - libgdal-core
    - proj
    - sqlite >=3.40
    - geographiclib-cpp 2.7.*
    - libhwy 1.4.*
    - tbb-devel
    - fmt 12.*
    - nlopt 2.*
    - tomlplusplus 3.3.*
    - zlib
    - libiconv
    - openmpi 5.*
    - cli11 2.7.*
    - nlohmann_json 3.12.*
    - nanobind 2.12.*
    - numpy 2.*
  run:
    - python
    - numpy 2.*
    - tzdata
    - sqlite >=3.40  # PROJ takes any, and an old one overwrites GDAL's libsqlite.
  run_constraints:
    - qgis >=3.40
  run_exports:
    - ${{ pin_subpackage("terracast", upper_bound="x.x.x") }}
  # The CUDA runtime is linked statically, and a server needs no QGIS.
  ignore_run_exports:
    from_package:
      - cuda-nvcc_linux-64
      - qgis

tests:
  - script:
      - terracast devices
      - python -c "import terracast; assert terracast.__version__ == '${{ version }}'"
  - package_contents:
      bin: [terracast, terracast-mpi]
      include: [terracast/terracast.hpp]
      files:
        - lib/cmake/Terracast/TerracastConfig.cmake
        - share/qgis/python/plugins/terracast_qgis/metadata.txt

about:
  summary: Exact terrain analysis on the GPU and the CPU
  description: Viewsheds, sky view and sunlight, risk around airports, and landslide flows, for QGIS, the shell, Python and C++.
  # Ours, then those of CLI11, CUB and nanobind, and of the CUDA runtime, which are compiled in.
  license: MIT AND BSD-3-Clause AND LicenseRef-NVIDIA-End-User-License-Agreement
  license_file: [LICENSE, resources/solar/NREL_NOTICE.txt]
