# What the program needs to build without CUDA, with the platform's own compiler: clang on a Mac.
name: terracast
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake=4
  - ninja=1
  - bison=3.8
  - libgdal-core=3.12
  - libgdal-netcdf
  - sqlite>=3.40  # PROJ takes any, and an old one overwrites GDAL's libsqlite.
  - geographiclib-cpp=2.7
  - libhwy=1.4
  - tbb-devel=2023
  - fmt=12
  - nlopt=2
  - tomlplusplus=3.3
  - howardhinnant_date=3
  - zlib=1
  - libiconv=1
  - cli11=2.7
  - nlohmann_json=3.12
