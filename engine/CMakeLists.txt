find_package(BISON 3.8 REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(GDAL 3.11 CONFIG REQUIRED)
find_package(GeographicLib CONFIG REQUIRED)
find_package(Iconv REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(NLopt CONFIG REQUIRED)
find_package(PROJ CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "^(cli|mpi|serve|system)/")
if(WIN32)
    list(APPEND sources system/windows.cpp)
else()
    list(APPEND sources system/posix.cpp)
endif()
add_library(terracast_engine STATIC ${sources})
target_link_libraries(terracast_engine
    PUBLIC terracast_kernels fmt::fmt
    PRIVATE terracast_resources GDAL::GDAL PROJ::proj GeographicLib::GeographicLib Iconv::Iconv
            NLopt::nlopt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ZLIB::ZLIB
)
if(TERRACAST_DATE_LIBRARY)
    find_package(date CONFIG REQUIRED)
    target_link_libraries(terracast_engine PRIVATE date::date-tz)
    target_compile_definitions(terracast_engine PRIVATE TERRACAST_DATE_LIBRARY)
endif()
set_source_files_properties(version.cpp PROPERTIES
    COMPILE_DEFINITIONS TERRACAST_VERSION="${PROJECT_VERSION}")

compile_together(terracast_engine)

# Added last, so that Bison's code is compiled apart from ours.
set(grammar ${PROJECT_BINARY_DIR}/generated/rules/grammar)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated/rules)
add_custom_command(OUTPUT ${grammar}.cpp ${grammar}.hpp
    COMMAND ${BISON_EXECUTABLE} -Werror --no-lines --header=${grammar}.hpp --output=${grammar}.cpp
            ${CMAKE_CURRENT_SOURCE_DIR}/tools/rules/language/grammar.y
    DEPENDS tools/rules/language/grammar.y)
add_custom_target(grammar DEPENDS ${grammar}.cpp)
add_dependencies(terracast_engine grammar)
target_sources(terracast_engine PRIVATE ${grammar}.cpp)
set_source_files_properties(${grammar}.cpp PROPERTIES  # It counts errors, and never reads the count.
    COMPILE_OPTIONS $<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wno-unused-but-set-variable>)

# The engine reads, plans and writes. -O3 takes longer to compile, and is for the kernels.
target_compile_options(terracast_engine PRIVATE
    $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-O2 -fvect-cost-model=dynamic>)

include(${PROJECT_SOURCE_DIR}/cmake/SharedLibrary.cmake)

add_library(terracast_cli STATIC cli/program.cpp cli/progress_bar.cpp cli/tool_command.cpp
    serve/arguments.cpp serve/channel.cpp serve/server.cpp)
target_link_libraries(terracast_cli PUBLIC terracast_engine
    PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
compile_together(terracast_cli)

add_executable(terracast cli/main.cpp)
target_link_libraries(terracast PRIVATE terracast_cli)
add_windows_manifest(terracast)
relocate_in_wheel(terracast ../lib)
install(TARGETS terracast COMPONENT program)

# Nothing else links MPI.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3 COMPONENTS CXX)
if(MPI_CXX_FOUND)
    add_executable(terracast-mpi mpi/collectives.cpp mpi/main.cpp mpi/messages.cpp mpi/rank.cpp
        mpi/root_rank.cpp mpi/worker_rank.cpp)
    target_link_libraries(terracast-mpi PRIVATE terracast_cli MPI::MPI_CXX)
    compile_together(terracast-mpi)
    install(TARGETS terracast-mpi COMPONENT program)
endif()
