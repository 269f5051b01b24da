find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(GDAL 3.11 CONFIG REQUIRED)
find_package(GeographicLib CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PROJ CONFIG REQUIRED)

add_library(terracast_engine STATIC
    catalogue/bindings.cpp
    catalogue/catalogue.cpp
    catalogue/common_options.cpp
    catalogue/device_choice.cpp
    catalogue/json.cpp
    catalogue/outputs.cpp
    catalogue/parameter.cpp
    catalogue/parse.cpp
    catalogue/provenance.cpp
    catalogue/run.cpp
    geodesy/crs.cpp
    geodesy/georeference.cpp
    geodesy/ground_frame.cpp
    geodesy/height_unit.cpp
    io/align.cpp
    io/gdal.cpp
    io/height_reader.cpp
    io/memory.cpp
    io/open_raster.cpp
    io/paths.cpp
    io/raster_writer.cpp
    io/read_back.cpp
    io/staged_file.cpp
    io/stored_values.cpp
    text.cpp
    viewshed/declaration.cpp
    viewshed/screening.cpp
    viewshed/viewshed.cpp
)
target_link_libraries(terracast_engine
    PUBLIC terracast_kernels fmt::fmt
    PRIVATE terracast_styles GDAL::GDAL PROJ::proj GeographicLib::GeographicLib
            nlohmann_json::nlohmann_json
)
set_source_files_properties(catalogue/provenance.cpp PROPERTIES
    COMPILE_DEFINITIONS TERRACAST_VERSION="${PROJECT_VERSION}")

add_executable(terracast cli/main.cpp cli/progress_bar.cpp cli/tool_command.cpp)
target_link_libraries(terracast PRIVATE terracast_engine CLI11::CLI11 nlohmann_json::nlohmann_json)
install(TARGETS terracast COMPONENT program)
