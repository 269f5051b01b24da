add_library(terracast_measure STATIC measure.cpp)
target_link_libraries(terracast_measure PUBLIC terracast_test_support nlohmann_json::nlohmann_json)

add_custom_target(benchmarks)
file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM program)
    add_executable(${program} ${source})
    target_link_libraries(${program} PRIVATE terracast_measure)
    add_dependencies(benchmarks ${program})
endforeach()

embed_fatbins(ceilings_bench SOURCES ceilings_cuda.cu)
