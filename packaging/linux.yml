# What the archive and the wheel are built with and take their libraries from. The Makefile solves
# it for glibc 2.28.
name: terracast-linux
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libgdal-core=3.12
  - libgdal-hdf5
  - libgdal-netcdf
  - proj=9
  - sqlite>=3.40  # PROJ takes any, and an old one overwrites GDAL's libsqlite.
  - geographiclib-cpp=2.7
  - libhwy=1.4
  - tbb-devel=2023
  - fmt=12
  - nlopt=2
  - tomlplusplus=3.3
  - zlib=1
  - libiconv=1
  - cli11=2.7
  - nlohmann_json=3.12
  # Build
  - python=3.12
  - numpy=2
  - nanobind=2.12
  - scikit-build-core=1
  - pip
  - sysroot_linux-64=2.28
  - gxx_linux-64=14
  - cuda-version=12.9
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-cccl
  - cccl=2.8  # For CUB's licence, which the toolkit's own copy lacks
  - cmake=4
  - ninja=1
  - bison=3.8
  - patchelf
  - pyelftools
  - wheel
