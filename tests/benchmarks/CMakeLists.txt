add_library(terracast_measure STATIC measure.cpp)
target_link_libraries(terracast_measure PUBLIC terracast_test_support nlohmann_json::nlohmann_json)

foreach(family ceilings endurance flow observers risk solar viewshed warm)
    add_executable(${family}_bench ${family}_bench.cpp)
    target_link_libraries(${family}_bench PRIVATE terracast_measure)
endforeach()

if(TERRACAST_CUDA)
    target_sources(ceilings_bench PRIVATE ceilings_cuda.cu)
    target_compile_definitions(ceilings_bench PRIVATE TERRACAST_CUDA)
    target_compile_options(ceilings_bench PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
endif()
