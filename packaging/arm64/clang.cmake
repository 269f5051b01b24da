# The toolchain file for Linux on aarch64 with clang, which stands in for a Mac in the tests. The
# Makefile makes the folders that it names.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)

get_filename_component(terracast_root ${CMAKE_CURRENT_LIST_DIR}/../.. ABSOLUTE)
set(CMAKE_SYSROOT ${terracast_root}/build/arm64-system)
set(CMAKE_C_COMPILER ${terracast_root}/.conda-clang/bin/clang-22)
set(CMAKE_CXX_COMPILER ${terracast_root}/.conda-clang/bin/clang++-22)
set(CMAKE_C_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_CXX_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_LINKER_TYPE LLD)

set(CMAKE_FIND_ROOT_PATH ${terracast_root}/build/arm64-libraries/installed)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# Debian has a second package of that name, with another target.
set(NLopt_DIR ${CMAKE_SYSROOT}/usr/lib/aarch64-linux-gnu/cmake/nlopt)
