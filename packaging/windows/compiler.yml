# What runs on Linux to build for Windows.
name: terracast-mingw
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_win-64=14
  - cmake=4
  - ninja=1
  - bison=3.8
  - ccache=4
  - sqlite>=3.40  # It makes PROJ's database.
