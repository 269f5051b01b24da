# Debian 13 has every library for arm64 but GDAL, CLI11, GeographicLib and Highway, which are too
# old there or have no CMake files.

cmake_minimum_required(VERSION 3.25)
project(TerracastArm64Libraries LANGUAGES NONE)
set(toolchain ${CMAKE_CURRENT_LIST_DIR}/clang.cmake)
set(optimisation -O0)  # It is only for tests, and compiles in half the time.
include(../libraries.cmake)

gdal(RASTER AAIGRID JPEG PNG SRTMHGT XYZ VECTOR CSV GPKG SHAPE SQLITE)
