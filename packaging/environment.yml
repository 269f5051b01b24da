# What pip needs to build Terracast from source. Add cuda-nvcc=12.9 for a GPU.
name: terracast
channels:
  - conda-forge
  - nodefaults
dependencies:
  - qgis=3.44
  - python=3.12
  - pip
  - libgdal-core=3.12
  - sqlite>=3.40  # PROJ takes any, and an old one overwrites GDAL's libsqlite.
  - geographiclib-cpp=2.7
  - libhwy=1.4
  - tbb-devel=2023
  - fmt=12
  - nlopt=2
  - tomlplusplus=3.3
  - zlib=1
  - libiconv=1
  - tzdata
  - cli11=2.7
  - nlohmann_json=3.12
  - gxx_linux-64=14
  - cmake=4
  - ninja=1
  - bison=3.8
