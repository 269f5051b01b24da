# Finds nvcc, if there is one, and makes the target terracast_cudart for the CUDA runtime.

# Code for GTX 10, RTX 20, A100, RTX 30 and 40, H100 and RTX 50, as far as the toolkit knows them.
# For any other card the driver compiles the PTX of the oldest or of the H100.
function(choose_common_cards)
    if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
        set(cards 61 75-real 80-real 86-real 90 120-real)
    else()
        set(cards 75 80-real 86-real 90 120-real)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES ${cards} CACHE STRING "The cards to compile for" FORCE)
endfunction()

set(TERRACAST_FATBINS "" CACHE PATH "The fatbins/ of a Linux build, to embed instead of running nvcc")
if(NOT TERRACAST_FATBINS)
    include(CheckLanguage)
    check_language(CUDA)
endif()
include(CMakeDependentOption)
cmake_dependent_option(TERRACAST_CUDA "Build the CUDA back end" ON
    "CMAKE_CUDA_COMPILER OR TERRACAST_FATBINS" OFF)

add_library(terracast_cudart INTERFACE)
if(TERRACAST_CUDA AND TERRACAST_FATBINS)
    find_path(CUDART_INCLUDE_DIR cuda_runtime_api.h REQUIRED)
    find_library(CUDART_LIBRARY cudart REQUIRED)
    target_include_directories(terracast_cudart SYSTEM INTERFACE ${CUDART_INCLUDE_DIR})
    target_link_libraries(terracast_cudart INTERFACE ${CUDART_LIBRARY})
elseif(TERRACAST_CUDA)
    # CUDAARCHS is not heeded: conda sets it to fifteen cards, some too old for the kernels.
    if(DEFINED CMAKE_CUDA_ARCHITECTURES)
        enable_language(CUDA)
    else()
        unset(ENV{CUDAARCHS})
        enable_language(CUDA)
        choose_common_cards()
    endif()
    set(CMAKE_CUDA_STANDARD 20)
    set(CMAKE_CUDA_STANDARD_REQUIRED ON)
    add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Wno-deprecated-gpu-targets>)
    # The first whose runtime loads fatbins
    find_package(CUDAToolkit 12.8 REQUIRED)
    find_program(BIN2C bin2c HINTS ${CUDAToolkit_BIN_DIR} REQUIRED)
    # Static, so that the program starts on a machine with no CUDA.
    target_link_libraries(terracast_cudart INTERFACE CUDA::cudart_static)
endif()
