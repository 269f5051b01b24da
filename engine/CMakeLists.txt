find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(GDAL 3.11 CONFIG REQUIRED)
find_package(GeographicLib CONFIG REQUIRED)
find_package(Iconv REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PROJ CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

add_library(terracast_engine STATIC
    calendar.cpp
    catalogue/bindings.cpp
    catalogue/common_options.cpp
    catalogue/device_choice.cpp
    catalogue/file_bindings.cpp
    catalogue/fingerprint.cpp
    catalogue/json.cpp
    catalogue/outputs.cpp
    catalogue/parameter.cpp
    catalogue/parse.cpp
    catalogue/provenance.cpp
    catalogue/run.cpp
    catalogue/run_checkpoint.cpp
    catalogue/splitter.cpp
    catalogue/tool.cpp
    flow/barriers.cpp
    flow/cell_shape.cpp
    flow/flow.cpp
    flow/flow_calibrate.cpp
    flow/flow_ensemble.cpp
    flow/hillside.cpp
    flow/options.cpp
    flow/peak_samples.cpp
    flow/release.cpp
    flow/scores.cpp
    flow/snapshots.cpp
    flow/trials.cpp
    folder_lock.cpp
    fork.cpp
    geodesy/bend_fit.cpp
    geodesy/cell_areas.cpp
    geodesy/crs.cpp
    geodesy/georeference.cpp
    geodesy/globe.cpp
    geodesy/ground_frame.cpp
    geodesy/height_unit.cpp
    geodesy/metric_crs.cpp
    geodesy/projection_tables.cpp
    geodesy/seam.cpp
    io/files/damage.cpp
    io/files/geopackage.cpp
    io/files/overwrite.cpp
    io/files/paths.cpp
    io/files/read_back.cpp
    io/files/side_files.cpp
    io/files/source_files.cpp
    io/files/staged_file.cpp
    io/gdal.cpp
    io/memory.cpp
    io/named_units.cpp
    io/raster/align.cpp
    io/raster/band_stack.cpp
    io/raster/cf_axes.cpp
    io/raster/counts.cpp
    io/raster/height_reader.cpp
    io/raster/mask.cpp
    io/raster/mosaic.cpp
    io/raster/mosaic_sources.cpp
    io/raster/open_raster.cpp
    io/raster/raster_source.cpp
    io/raster/raster_writer.cpp
    io/raster/share_out.cpp
    io/raster/stored_values.cpp
    io/raster/text_grid.cpp
    io/raster/value_reader.cpp
    io/raster/void_markers.cpp
    io/report/map_drawing.cpp
    io/report/markup.cpp
    io/report/page.cpp
    io/report/plot.cpp
    io/style.cpp
    io/table/coordinate_columns.cpp
    io/table/extra_rows.cpp
    io/table/number_columns.cpp
    io/table/read_sheet.cpp
    io/table/sheet.cpp
    io/table/table.cpp
    io/table/text_rows.cpp
    io/table/time_columns.cpp
    io/vector/burn.cpp
    io/vector/contour.cpp
    io/vector/coverage.cpp
    io/vector/draft_layer.cpp
    io/vector/features.cpp
    io/vector/line_walk.cpp
    io/vector/open_layer.cpp
    io/vector/points.cpp
    io/vector/shape.cpp
    parts/checkpoint.cpp
    parts/part_file.cpp
    parts/tiles.cpp
    risk/aircraft_types.cpp
    risk/airport.cpp
    risk/census.cpp
    risk/departure.cpp
    risk/flight_path.cpp
    risk/fn_curves.cpp
    risk/individual_risk.cpp
    risk/location_entry.cpp
    risk/model.cpp
    risk/model_entry.cpp
    risk/model_file.cpp
    risk/options.cpp
    risk/population.cpp
    risk/report.cpp
    risk/report_map.cpp
    risk/risk_contours.cpp
    risk/routes.cpp
    risk/runway_table.cpp
    risk/scenario.cpp
    risk/smoothing.cpp
    risk/societal_risk.cpp
    risk/split.cpp
    risk/study.cpp
    risk/terrain.cpp
    risk/traffic.cpp
    risk/vocabulary.cpp
    risk/zones.cpp
    secrets.cpp
    solar/atmosphere.cpp
    solar/clear_sky.cpp
    solar/clouds.cpp
    solar/epw.cpp
    solar/horizon.cpp
    solar/horizon_profiles.cpp
    solar/irradiance.cpp
    solar/irradiation.cpp
    solar/light_columns.cpp
    solar/light_maps.cpp
    solar/moments.cpp
    solar/options.cpp
    solar/point_results.cpp
    solar/point_spectra.cpp
    solar/schedule.cpp
    solar/shadow.cpp
    solar/sky_view.cpp
    solar/sky_view_check.cpp
    solar/slope_aspect.cpp
    solar/spa.cpp
    solar/spectrl2.cpp
    solar/spectrum.cpp
    solar/station.cpp
    solar/surroundings.cpp
    solar/time_shift.cpp
    solar/wavelengths.cpp
    solar/weather.cpp
    solar/weather_clock.cpp
    solar/weather_series.cpp
    solar/weather_services.cpp
    solar/weather_table.cpp
    terrain/interpolate.cpp
    terrain/land_part.cpp
    terrain/landscape.cpp
    terrain/outlook.cpp
    text.cpp
    time_formats.cpp
    tools.cpp
    version.cpp
    viewshed/cumulative_viewshed.cpp
    viewshed/intervisibility.cpp
    viewshed/links.cpp
    viewshed/observers.cpp
    viewshed/one_observer.cpp
    viewshed/options.cpp
    viewshed/pairs.cpp
    viewshed/prepared_dem.cpp
    viewshed/scenery.cpp
    viewshed/screening.cpp
    viewshed/setting_fields.cpp
    viewshed/site_observers.cpp
    viewshed/snap.cpp
    viewshed/total_viewshed.cpp
    viewshed/viewpoint.cpp
    viewshed/viewshed.cpp
    viewshed/worth.cpp
)
target_link_libraries(terracast_engine
    PUBLIC terracast_kernels fmt::fmt
    PRIVATE terracast_resources GDAL::GDAL PROJ::proj GeographicLib::GeographicLib Iconv::Iconv
            nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ZLIB::ZLIB
)
set_source_files_properties(version.cpp PROPERTIES
    COMPILE_DEFINITIONS TERRACAST_VERSION="${PROJECT_VERSION}")

compile_together(terracast_engine)
# The engine reads, plans and writes. -O3 takes longer to compile, and is for the kernels.
target_compile_options(terracast_engine PRIVATE
    $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-O2 -fvect-cost-model=dynamic>)

include(${PROJECT_SOURCE_DIR}/cmake/SharedLibrary.cmake)

add_library(terracast_cli STATIC cli/program.cpp cli/progress_bar.cpp cli/tool_command.cpp)
target_link_libraries(terracast_cli PUBLIC terracast_engine
    PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
compile_together(terracast_cli)

add_executable(terracast cli/main.cpp)
target_link_libraries(terracast PRIVATE terracast_cli)
relocate_in_wheel(terracast ../lib)
install(TARGETS terracast COMPONENT program)

# Nothing else links MPI.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3 COMPONENTS CXX)
if(MPI_CXX_FOUND)
    add_executable(terracast-mpi mpi/follower.cpp mpi/leader.cpp mpi/main.cpp mpi/post.cpp
        mpi/rank.cpp)
    target_link_libraries(terracast-mpi PRIVATE terracast_cli MPI::MPI_CXX)
    compile_together(terracast-mpi)
    install(TARGETS terracast-mpi COMPONENT program)
endif()
