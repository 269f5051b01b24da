find_package(GeographicLib CONFIG REQUIRED)
find_package(GTest CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)  # For Tessina's published MD5.

file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS reference/*.cpp support/*.cpp)
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
add_library(terracast_test_support STATIC fuzz/parsers.cpp ${sources})
target_link_libraries(terracast_test_support PUBLIC terracast_engine GTest::gmock
    PRIVATE GeographicLib::GeographicLib OpenSSL::Crypto)
compile_together(terracast_test_support APART "^reference/")

file(GLOB sources CONFIGURE_DEPENDS kernels/*.cpp reference/*_test.cpp)
add_executable(kernel_tests ${sources})
embed_fatbins(kernel_tests SOURCES kernels/parallel_cuda.cu)

if(CMAKE_CUDA_COMPILER_LOADED)
    find_program(PTXAS ptxas REQUIRED)
endif()
file(GLOB sources CONFIGURE_DEPENDS engine/*.cpp)
add_executable(engine_tests ${sources})
target_compile_definitions(engine_tests PRIVATE
    TERRACAST_DEFAULT_TEST_DATA="${PROJECT_SOURCE_DIR}/../shared/data"
    TERRACAST_PTXAS="${PTXAS}"
    TERRACAST_FUZZ_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/inputs")

add_executable(promised_client promises/client.cpp)
target_link_libraries(promised_client PRIVATE Terracast::terracast)
add_test(NAME Promises.AnEarlyProgramStillRuns COMMAND promised_client)

# Life, Heat and Ripple
add_library(example_automata STATIC EXCLUDE_FROM_ALL automata/examples_cpu.cpp)
embed_fatbins(example_automata SOURCES automata/examples_cuda.cu)
target_link_libraries(example_automata PUBLIC terracast_kernels)
target_compile_options(example_automata PRIVATE ${exact_arithmetic})
target_link_libraries(kernel_tests PRIVATE example_automata)

include(GoogleTest)
foreach(tests kernel_tests engine_tests)
    target_link_libraries(${tests} PRIVATE terracast_test_support GTest::gtest_main)
    add_windows_manifest(${tests})
    target_precompile_headers(${tests} PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
    gtest_discover_tests(${tests} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
endforeach()

# The default target is the product alone.
set_target_properties(terracast_test_support kernel_tests engine_tests promised_client
    PROPERTIES EXCLUDE_FROM_ALL ON)
add_custom_target(test_programs)
add_dependencies(test_programs kernel_tests engine_tests promised_client)

add_subdirectory(benchmarks EXCLUDE_FROM_ALL)

if(TERRACAST_FUZZERS)
    target_compile_options(terracast_engine PRIVATE -fsanitize=fuzzer-no-link)
    foreach(parser airport cascade grids model parameters points rules weather)
        add_executable(fuzz_${parser} fuzz/main.cpp)
        target_compile_definitions(fuzz_${parser} PRIVATE TERRACAST_PARSER="${parser}")
        target_link_libraries(fuzz_${parser} PRIVATE terracast_test_support -fsanitize=fuzzer)
    endforeach()
endif()
