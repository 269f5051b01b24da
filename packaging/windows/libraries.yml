# For the platform win-64. These have C interfaces, so MinGW links them although MSVC built them.
name: terracast-windows
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libcurl=8
  - libdeflate=1
  - libexpat=2
  - expat=2
  - libiconv=1
  - libsqlite=3
  - libtiff=4
  - zlib=1
  - zstd=1
  - tzdata
  # For the tests
  - openssl=3
  - python=3.12
