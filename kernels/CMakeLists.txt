find_package(hwy 1.2 CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)

add_library(terracast_kernels STATIC
    automaton/waking.cpp
    core/device_cpu.cpp
    core/grid.cpp
    core/mirror.cpp
    core/progress.cpp
    core/transfer.cpp
    flow/cpu.cpp
    flow/flows.cpp
    rays/bend.cpp
    rays/max_pyramid.cpp
    rays/max_pyramid_cpu.cpp
    rays/ray_caster.cpp
    risk/batch.cpp
    risk/binomial.cpp
    risk/cpu.cpp
    risk/crash_planes.cpp
    risk/deposit_cpu.cpp
    risk/individual.cpp
    risk/integral.cpp
    risk/distributions.cpp
    risk/pieces.cpp
    risk/rings.cpp
    risk/societal.cpp
    solar/cpu.cpp
    solar/sunlight.cpp
    terrain/cpu.cpp
    terrain/horizon.cpp
    visibility/clearance.cpp
    visibility/cumulative.cpp
    visibility/device_dem.cpp
    visibility/r2_cpu.cpp
    visibility/r3_cpu.cpp
    visibility/scene.cpp
    visibility/sector.cpp
    visibility/siting.cpp
    visibility/tasks_cpu.cpp
    visibility/total.cpp
    visibility/viewshed.cpp
)
target_include_directories(terracast_kernels PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_features(terracast_kernels PUBLIC cxx_std_20)
target_link_libraries(terracast_kernels PUBLIC hwy::hwy TBB::tbb)

# Left out: variants that add nothing for floats, and vectors of a size unknown when compiling,
# which cannot be members of a struct.
target_compile_definitions(terracast_kernels PUBLIC
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2|HWY_ALL_SVE|HWY_RVV)")

# The formulas say where to fuse a multiply and an add, so that the back ends give the same bits.
set(exact_arithmetic
    $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-ffp-contract=off>
    $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false --expt-relaxed-constexpr -lineinfo>
)
target_compile_options(terracast_kernels PRIVATE ${exact_arithmetic})
set(exact_arithmetic ${exact_arithmetic} PARENT_SCOPE)  # For the tests' own kernels.

# Compiled in every build, so that it keeps up with the CUDA back end.
add_library(terracast_no_cuda OBJECT no_cuda.cpp)
target_include_directories(terracast_no_cuda PRIVATE ${PROJECT_SOURCE_DIR})

if(TERRACAST_CUDA)
    target_sources(terracast_kernels PRIVATE
        core/device_cuda.cu
        core/gpu_memory_cuda.cu
        flow/cuda.cu
        rays/max_pyramid_cuda.cu
        risk/cuda.cu
        risk/deposit_cuda.cu
        solar/cuda.cu
        terrain/cuda.cu
        visibility/r2_cuda.cu
        visibility/r3_cuda.cu
        visibility/tasks_cuda.cu
    )
else()
    target_sources(terracast_kernels PRIVATE $<TARGET_OBJECTS:terracast_no_cuda>)
endif()

# Highway includes each CPU kernel's file again for every instruction set.
compile_together(terracast_kernels APART "cpu\\.cpp$")
