find_package(GTest CONFIG REQUIRED)

add_library(terracast_test_support STATIC
    reference/viewshed.cpp
    support/back_ends.cpp
    support/real_dem.cpp
    support/terrains.cpp
    support/viewshed_runs.cpp
)
target_link_libraries(terracast_test_support PUBLIC terracast_engine GTest::gmock)

add_executable(kernel_tests
    kernels/maxima_test.cpp
    kernels/viewshed_known_answers_test.cpp
    kernels/viewshed_properties_test.cpp
    kernels/viewshed_reference_test.cpp
    reference/viewshed_test.cpp
)
target_link_libraries(kernel_tests PRIVATE terracast_test_support GTest::gtest_main)

add_executable(viewshed_bench benchmarks/viewshed_bench.cpp)
target_link_libraries(viewshed_bench PRIVATE terracast_test_support)

include(GoogleTest)
gtest_discover_tests(kernel_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
