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
    folder_lock.cpp
    fork.cpp
    secrets.cpp
    text.cpp
    time_formats.cpp
    tools.cpp
    version.cpp
    catalogue/bindings.cpp
    catalogue/common_options.cpp
    catalogue/file_bindings.cpp
    catalogue/json.cpp
    catalogue/parameter.cpp
    catalogue/parse.cpp
    catalogue/tool.cpp
    execution/checkpoint.cpp
    execution/device_choice.cpp
    execution/fingerprint.cpp
    execution/outputs.cpp
    execution/part_file.cpp
    execution/provenance.cpp
    execution/run.cpp
    execution/run_checkpoint.cpp
    execution/splitter.cpp
    execution/tiles.cpp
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
    geodesy/spa.cpp
    io/files/damage.cpp
    io/files/geopackage.cpp
    io/files/overwrite.cpp
    io/files/paths.cpp
    io/files/read_back.cpp
    io/files/sidecars.cpp
    io/files/source_files.cpp
    io/files/staged_file.cpp
    io/gdal.cpp
    io/memory.cpp
    io/named_units.cpp
    io/raster/align.cpp
    io/raster/raster_sink.cpp
    io/raster/cf_axes.cpp
    io/raster/counts.cpp
    io/raster/height_reader.cpp
    io/raster/mask.cpp
    io/raster/mosaic.cpp
    io/raster/mosaic_sources.cpp
    io/raster/open_raster.cpp
    io/raster/raster_source.cpp
    io/raster/raster_writer.cpp
    io/raster/apportion.cpp
    io/raster/stored_values.cpp
    io/raster/text_grid.cpp
    io/raster/value_reader.cpp
    io/raster/untagged_nodata.cpp
    io/report/map_drawing.cpp
    io/report/markup.cpp
    io/report/page.cpp
    io/report/plot.cpp
    io/style.cpp
    io/table/coordinate_columns.cpp
    io/table/extra_rows.cpp
    io/table/input_table.cpp
    io/table/number_columns.cpp
    io/table/read_table.cpp
    io/table/table.cpp
    io/table/text_rows.cpp
    io/table/time_columns.cpp
    io/vector/contour.cpp
    io/vector/coverage.cpp
    io/vector/draft_layer.cpp
    io/vector/features.cpp
    io/vector/line_walk.cpp
    io/vector/open_layer.cpp
    io/vector/points.cpp
    io/vector/rasterize.cpp
    io/vector/shape.cpp
    tools/flow/barriers.cpp
    tools/flow/cell_shape.cpp
    tools/flow/flow.cpp
    tools/flow/flow_calibrate.cpp
    tools/flow/flow_ensemble.cpp
    tools/flow/flow_setup.cpp
    tools/flow/options.cpp
    tools/flow/peak_samples.cpp
    tools/flow/release.cpp
    tools/flow/scores.cpp
    tools/flow/snapshots.cpp
    tools/flow/trials.cpp
    tools/risk/airport/airport.cpp
    tools/risk/airport/departure.cpp
    tools/risk/airport/flight_path.cpp
    tools/risk/airport/routes.cpp
    tools/risk/airport/runway_table.cpp
    tools/risk/airport/smoothing.cpp
    tools/risk/airport/traffic.cpp
    tools/risk/population_grids.cpp
    tools/risk/individual_risk.cpp
    tools/risk/model/aircraft_types.cpp
    tools/risk/model/location_entry.cpp
    tools/risk/model/model.cpp
    tools/risk/model/model_entry.cpp
    tools/risk/model/model_file.cpp
    tools/risk/model/vocabulary.cpp
    tools/risk/options.cpp
    tools/risk/population.cpp
    tools/risk/report/fn_curves.cpp
    tools/risk/report/report.cpp
    tools/risk/report/report_map.cpp
    tools/risk/risk_contours.cpp
    tools/risk/scenario.cpp
    tools/risk/societal_risk.cpp
    tools/risk/split.cpp
    tools/risk/calculation.cpp
    tools/risk/terrain.cpp
    tools/risk/zones.cpp
    tools/solar/atmosphere/atmosphere.cpp
    tools/solar/atmosphere/clear_sky.cpp
    tools/solar/atmosphere/spectrl2.cpp
    tools/solar/atmosphere/wavelengths.cpp
    tools/solar/irradiance.cpp
    tools/solar/irradiation.cpp
    tools/solar/light_maps.cpp
    tools/solar/time_steps.cpp
    tools/solar/options.cpp
    tools/solar/point_spectra.cpp
    tools/solar/schedule.cpp
    tools/solar/shadow.cpp
    tools/solar/sky_view_check.cpp
    tools/solar/spectrum.cpp
    tools/solar/auxiliary_rasters.cpp
    tools/solar/weather/clouds.cpp
    tools/solar/weather/epw.cpp
    tools/solar/weather/light_columns.cpp
    tools/solar/weather/station.cpp
    tools/solar/weather/time_shift.cpp
    tools/solar/weather/weather.cpp
    tools/solar/weather/weather_clock.cpp
    tools/solar/weather/weather_series.cpp
    tools/solar/weather/weather_services.cpp
    tools/solar/weather/weather_table.cpp
    tools/terrain/horizon.cpp
    tools/terrain/horizon_profiles.cpp
    tools/terrain/interpolate.cpp
    tools/terrain/dem_tile.cpp
    tools/terrain/tiled_dem.cpp
    tools/terrain/options.cpp
    tools/terrain/point_results.cpp
    tools/terrain/sky_view.cpp
    tools/terrain/slope_aspect.cpp
    tools/visibility/coverage_weights.cpp
    tools/visibility/cumulative_viewshed.cpp
    tools/visibility/intervisibility.cpp
    tools/visibility/links.cpp
    tools/visibility/observers.cpp
    tools/visibility/one_observer.cpp
    tools/visibility/options.cpp
    tools/visibility/pairs.cpp
    tools/visibility/prepared_dem.cpp
    tools/visibility/screened_dem.cpp
    tools/visibility/screening.cpp
    tools/visibility/setting_fields.cpp
    tools/visibility/site_observers.cpp
    tools/visibility/snap.cpp
    tools/visibility/total_viewshed.cpp
    tools/visibility/viewpoint.cpp
    tools/visibility/viewshed.cpp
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
    add_executable(terracast-mpi mpi/worker_rank.cpp mpi/root_rank.cpp mpi/main.cpp mpi/messages.cpp
        mpi/rank.cpp)
    target_link_libraries(terracast-mpi PRIVATE terracast_cli MPI::MPI_CXX)
    compile_together(terracast-mpi)
    install(TARGETS terracast-mpi COMPONENT program)
endif()
