find_package(GeographicLib CONFIG REQUIRED)
find_package(GTest CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)  # For Tessina's published MD5.

add_library(terracast_test_support STATIC
    fuzz/parsers.cpp
    reference/crash_location.cpp
    reference/flow.cpp
    reference/geodesic.cpp
    reference/horizon.cpp
    reference/risk.cpp
    reference/sunlight.cpp
    reference/surface.cpp
    reference/viewshed.cpp
    support/back_ends.cpp
    support/field.cpp
    support/flow_runs.cpp
    support/geodesic_runs.cpp
    support/large_airport.cpp
    support/on_earth.cpp
    support/real_dem.cpp
    support/risk_runs.cpp
    support/sunlight_runs.cpp
    support/terrains.cpp
    support/viewshed_runs.cpp
)
target_link_libraries(terracast_test_support PUBLIC terracast_engine GTest::gmock
    PRIVATE GeographicLib::GeographicLib OpenSSL::Crypto)
compile_together(terracast_test_support APART "^reference/")

add_executable(kernel_tests
    kernels/automaton_test.cpp
    kernels/clearance_test.cpp
    kernels/cumulative_viewshed_test.cpp
    kernels/flow_test.cpp
    kernels/horizon_known_answers_test.cpp
    kernels/horizon_reference_test.cpp
    kernels/max_pyramid_test.cpp
    kernels/risk_known_answers_test.cpp
    kernels/risk_reference_test.cpp
    kernels/strips_test.cpp
    kernels/sunlight_test.cpp
    kernels/total_viewshed_test.cpp
    kernels/transfer_test.cpp
    kernels/viewshed_known_answers_test.cpp
    kernels/viewshed_properties_test.cpp
    kernels/viewshed_reference_test.cpp
    kernels/viewshed_sector_test.cpp
    reference/viewshed_test.cpp
)

add_executable(engine_tests
    engine/calendar_test.cpp
    engine/catalogue_test.cpp
    engine/flow_tessina_test.cpp
    engine/full_gpu_test.cpp
    engine/geodesics_test.cpp
    engine/geodesy_test.cpp
    engine/horizon_real_dems_test.cpp
    engine/long_lines_test.cpp
    engine/parsers_test.cpp
    engine/apportion_test.cpp
    engine/solar_models_test.cpp
    engine/tiles_test.cpp
    engine/value_reader_test.cpp
    engine/viewshed_level_ground_test.cpp
    engine/viewshed_real_dems_test.cpp
)
target_compile_definitions(engine_tests PRIVATE
    TERRACAST_DEFAULT_TEST_DATA="${PROJECT_SOURCE_DIR}/../shared/data"
    TERRACAST_FUZZ_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/inputs")

add_executable(promised_client promises/client.cpp)
target_link_libraries(promised_client PRIVATE Terracast::terracast)
add_test(NAME Promises.AnEarlyProgramStillRuns COMMAND promised_client)

# Life and Heat. The stand-in is compiled in every build, so that it keeps up with them.
add_library(example_automata_no_cuda OBJECT EXCLUDE_FROM_ALL automata/no_cuda.cpp)
target_include_directories(example_automata_no_cuda PRIVATE ${PROJECT_SOURCE_DIR})
add_library(example_automata STATIC EXCLUDE_FROM_ALL automata/examples_cpu.cpp)
if(TERRACAST_CUDA)
    target_sources(example_automata PRIVATE automata/examples_cuda.cu)
else()
    target_sources(example_automata PRIVATE $<TARGET_OBJECTS:example_automata_no_cuda>)
endif()
target_link_libraries(example_automata PUBLIC terracast_kernels)
target_compile_options(example_automata PRIVATE ${exact_arithmetic})
target_link_libraries(kernel_tests PRIVATE example_automata)

include(GoogleTest)
foreach(tests kernel_tests engine_tests)
    target_link_libraries(${tests} PRIVATE terracast_test_support GTest::gtest_main)
    target_precompile_headers(${tests} PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
    gtest_discover_tests(${tests} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
endforeach()

# The default target is the product alone.
set_target_properties(terracast_test_support kernel_tests engine_tests promised_client
    PROPERTIES EXCLUDE_FROM_ALL ON)
add_custom_target(test_programs)
add_dependencies(test_programs example_automata_no_cuda kernel_tests engine_tests promised_client)

add_subdirectory(benchmarks EXCLUDE_FROM_ALL)

if(TERRACAST_FUZZERS)
    target_compile_options(terracast_engine PRIVATE -fsanitize=fuzzer-no-link)
    foreach(parser airport grids model parameters points weather)
        add_executable(fuzz_${parser} fuzz/main.cpp)
        target_compile_definitions(fuzz_${parser} PRIVATE TERRACAST_PARSER="${parser}")
        target_link_libraries(fuzz_${parser} PRIVATE terracast_test_support -fsanitize=fuzzer)
    endforeach()
endif()
