# Language standards, warnings, and CUDA where there is a compiler for it.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# Designated initialisers leave out the members that keep their defaults.
add_compile_options(
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>")

# Code for GTX 10, RTX 20, A100, RTX 30 and 40, H100 and RTX 50, as far as the toolkit knows them.
# For any other card the driver compiles the PTX of the oldest or of the H100.
function(choose_common_cards)
    if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
        set(cards 61 75-real 80-real 86-real 90)
    else()
        set(cards 75 80-real 86-real 90)
    endif()
    if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
        list(APPEND cards 120-real)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES ${cards} CACHE STRING "The cards to compile for" FORCE)
endfunction()

include(CheckLanguage)
check_language(CUDA)
include(CMakeDependentOption)
cmake_dependent_option(TERRACAST_CUDA "Build the CUDA back end" ON CMAKE_CUDA_COMPILER OFF)

if(TERRACAST_CUDA)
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
    set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
    # So that the program starts on a machine with no NVIDIA driver.
    set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
    add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Wno-deprecated-gpu-targets>)
endif()
