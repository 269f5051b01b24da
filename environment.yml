name: terracast
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Run time
  - qgis=3.44
  - python=3.12
  - numpy
  - libgdal-core=3.12
  - proj
  - geographiclib-cpp=2.7
  - libhwy=1.4
  - tbb-devel
  - fmt
  # Build
  - cli11
  - nlohmann_json
  - nanobind
  - scikit-build-core
  - pip
  - cuda-version=12.9
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-cccl
  - gxx_linux-64=14
  - cmake
  - ninja
  - ccache
  # Tests, checks and the demo
  - gtest
  - gmock
  - pytest
  - ruff
  - mypy
  - clang-tools
  - matplotlib-base
