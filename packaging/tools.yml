name: terracast-packaging
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build=0.63
  - bandit=1
  - python=3.9  # The oldest that QGIS may have
