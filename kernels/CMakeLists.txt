find_package(hwy 1.2 CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)

add_library(terracast_kernels STATIC
    automaton/waking.cpp
    common/bend.cpp
    common/bus.cpp
    common/device_cpu.cpp
    common/grid.cpp
    common/maxima.cpp
    common/maxima_cpu.cpp
    common/mirror.cpp
    common/progress.cpp
    common/survey.cpp
    flow/cpu.cpp
    flow/flows.cpp
    horizon/cpu.cpp
    horizon/horizon.cpp
    risk/batch.cpp
    risk/binomial.cpp
    risk/cpu.cpp
    risk/crash_planes.cpp
    risk/deposit_cpu.cpp
    risk/individual.cpp
    risk/integral.cpp
    risk/law.cpp
    risk/pieces.cpp
    risk/rings.cpp
    risk/societal.cpp
    solar/cpu.cpp
    solar/sunlight.cpp
    viewshed/clearance.cpp
    viewshed/cumulative.cpp
    viewshed/r2_cpu.cpp
    viewshed/r3_cpu.cpp
    viewshed/scene.cpp
    viewshed/sector.cpp
    viewshed/siting.cpp
    viewshed/stage.cpp
    viewshed/tasks_cpu.cpp
    viewshed/total.cpp
    viewshed/viewshed.cpp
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

# Life and Heat, which only the tests run.
add_library(terracast_example_automata STATIC EXCLUDE_FROM_ALL automaton/examples_cpu.cpp)
target_link_libraries(terracast_example_automata PUBLIC terracast_kernels)
target_compile_options(terracast_example_automata PRIVATE ${exact_arithmetic})

# Compiled in every build, so that it keeps up with the CUDA back end.
add_library(terracast_no_cuda OBJECT no_cuda.cpp)
target_include_directories(terracast_no_cuda PRIVATE ${PROJECT_SOURCE_DIR})

if(TERRACAST_CUDA)
    target_sources(terracast_kernels PRIVATE
        common/card_memory_cuda.cu
        common/device_cuda.cu
        common/maxima_cuda.cu
        flow/cuda.cu
        horizon/cuda.cu
        risk/cuda.cu
        risk/deposit_cuda.cu
        solar/cuda.cu
        viewshed/r2_cuda.cu
        viewshed/r3_cuda.cu
        viewshed/tasks_cuda.cu
    )
    target_sources(terracast_example_automata PRIVATE automaton/examples_cuda.cu)
else()
    target_sources(terracast_kernels PRIVATE $<TARGET_OBJECTS:terracast_no_cuda>)
endif()

# Highway includes each CPU kernel's file again for every instruction set.
compile_together(terracast_kernels APART "cpu\\.cpp$")
