cmake_minimum_required(VERSION 3.27)
project(Terracast VERSION 0.1.0 LANGUAGES CXX)

include(cmake/Compilers.cmake)
include(cmake/Cuda.cmake)
include(cmake/Fatbins.cmake)
include(GNUInstallDirs)
include(cmake/Unity.cmake)
include(cmake/Wheel.cmake)
include(cmake/Windows.cmake)

option(TERRACAST_PYTHON "Build the Python package and the QGIS plugin" ${PROJECT_IS_TOP_LEVEL})
option(TERRACAST_DATE_LIBRARY "Take time zones from the library `date`, not from std::chrono" ${APPLE})
option(TERRACAST_TESTS "Build the tests and the benchmarks" OFF)
option(TERRACAST_FUZZERS "Build the fuzzers among the tests, which needs clang" OFF)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
option(CMAKE_INSTALL_RPATH_USE_LINK_PATH "Find a GDAL outside the system's folders once installed" ON)

add_subdirectory(kernels)
add_subdirectory(resources)
add_subdirectory(engine)

if(TERRACAST_PYTHON)
    add_subdirectory(python_bindings)
    add_subdirectory(plugin)
endif()

include(cmake/Licences.cmake)

if(TERRACAST_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
