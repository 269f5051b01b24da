name: terracast-clang
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-22=22.1
  - lld=22.1
  - llvm-tools=22.1
  - cmake=4
  - ninja=1
  - bison=3.8
  - ccache=4
  # Macs' standard library, for a check of the syntax
  - libcxx-devel=22.1
  - howardhinnant_date=3
