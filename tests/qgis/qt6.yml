name: terracast-qt6
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pyqt6=6
