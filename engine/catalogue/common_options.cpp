#include "engine/catalogue/common_options.hpp"

#include <algorithm>

#include "engine/catalogue/bindings.hpp"
#include "engine/io/raster/band.hpp"

namespace terracast {

namespace {

constexpr Presence advanced = Presence::advanced;

std::vector<Parameter> dem_details(DemOptions& options) {
    return {
        {"extent", "Extent",
         "The area that the results cover, as xmin,xmax,ymin,ymax with an optional [CRS]. Ground "
         "outside it still counts. By default, the whole DEM.",
         bind::extent(options.extent), advanced},
        {"band", "Band", "The DEM's band that holds the heights.",
         bind::band(options.input.band, "input"), advanced},
        {"z_unit", "Unit of the DEM's heights",
         "Needed when x and y are in feet and the DEM does not declare it. It overrides what the "
         "DEM declares.",
         bind_height_unit(options.input.z_unit), advanced, Purpose::height_unit},
        crs_parameter(options.input, "DEM"),
        nodata_parameter(options.input, "DEM"),
    };
}

bool may_be_table(const Parameter& parameter) {
    const Kind kind = parameter.value.kind;
    return kind == Kind::mask_input || kind == Kind::layer_input || kind == Kind::points_input ||
           kind == Kind::table_input || kind == Kind::tables_input;
}

std::vector<Parameter> table_parameters(TableOptions& options) {
    return {
        {"x_field", "X field",
         "In a table of points, the column of eastings or longitudes, if its name is not a usual "
         "one.",
         bind::text(options.x_field, {}), advanced},
        {"y_field", "Y field", "In a table of points, the column of northings or latitudes.",
         bind::text(options.y_field, {}), advanced},
        {"decimal_mark", "Decimal mark",
         "Needed only if a table's numbers, such as 1,250, can be read in two ways.",
         bind::choice(options.decimal_mark, {"point", "comma"}), advanced},
        {"encoding", "Encoding of text tables",
         "Such as Windows-1252 or UTF-16, for CSV files and for shapefiles that declare none. By "
         "default UTF-8.",
         bind::text(options.encoding, {}), advanced},
    };
}

std::vector<Parameter> run_parameters(RunOptions& options) {
    return {
        {"device", "Device",
         "auto, cpu, cuda or cuda:N. auto takes a GPU when there is one and the job is large "
         "enough to gain by it.",
         bind::text(options.device, {"auto", "cpu", "cuda"}), advanced},
        {"threads", "Threads", "The most CPU threads to use. By default, one for each core.",
         bind::integer(options.threads, "", {1, 4096}), advanced},
        {"memory_limit", "Memory limit",
         "A job that needs more goes tile by tile, or is refused before it starts. By default, "
         "three quarters of the free memory.",
         bind::integer(options.memory_limit, "MB", {1, 1e9}), advanced},
        {"creation_options", "Creation options",
         "GDAL's options for the output format, separated by commas, such as COMPRESS=ZSTD. "
         "GeoTIFFs are tiled and compressed by default. DRIVER=COG gives a cloud-optimised one.",
         bind::text_list(options.creation_options), advanced, Purpose::creation_options},
        {"overwrite", "Overwrite", "Replace outputs that exist already.",
         bind::flag(options.overwrite), advanced, Purpose::overwrite},
    };
}

}  // namespace

Parameter crs_parameter(RasterInput& input, std::string_view noun) {
    return {"crs", "Assign a CRS",
            fmt::format("The {}'s CRS, where it has none or a wrong one: a code such as "
                        "EPSG:32611, WKT, a PROJ "
                        "string, or 'local' for plain metres. Nothing is warped.",
                        noun),
            bind::crs(input.crs), advanced};
}

Parameter nodata_parameter(RasterInput& input, std::string_view noun) {
    return {
        "nodata", "Further nodata values",
        fmt::format(
            "Stored values that mark voids in the {} but are not declared, such as -9999. Separate "
            "several by commas; low:high is a range.",
            noun),
        bind::value_ranges(input.nodata), advanced};
}

Parameter resume_parameter(RunOptions& options) {
    return {"resume",
            "Resume",
            "Keep the finished parts in a folder beside the output, and go on from those that an "
            "earlier run left there.",
            bind::flag(options.resume),
            advanced,
            Purpose::resume};
}

Parameter utc_offset_parameter(std::optional<double>& hours) {
    return {
        "utc_offset",
        "Offset from UTC",
        "How far the clock is ahead of UTC: 2 for Central European Summer Time, or -5 for "
        "Eastern Standard Time. A time of day with no offset needs it, also in QGIS's date fields.",
        bind::utc_offset(hours),
        Presence::usual,
        Purpose::utc_offset};
}

double instant_of(const Time& time, std::string_view parameter, std::optional<double> utc_offset) {
    if (time.offset) return time.clock - *time.offset;
    if (utc_offset) return time.clock - *utc_offset * seconds_per_hour;
    throw InputError(
        "`{0}` {1} names no time zone. Set `utc_offset` to its hours ahead of UTC, or write the "
        "offset as in {1}+02:00, or {1}Z for UTC.",
        parameter, to_text(time));
}

double start_of_series(const std::optional<Time>& start, std::optional<double> utc_offset) {
    return start ? instant_of(*start, "start", utc_offset) : io::start_of_simulations;
}

Binding bind_height_unit(std::optional<HeightUnit>& member) {
    return bind::choice(member, {"metre", "foot", "us_foot"});
}

std::vector<Parameter> with_run_parameters(RunOptions& options, std::vector<Parameter> own) {
    if (std::ranges::any_of(own, may_be_table)) {
        std::ranges::move(table_parameters(options), std::back_inserter(own));
    }
    std::ranges::move(run_parameters(options), std::back_inserter(own));
    return own;
}

std::vector<Parameter> with_dem_parameters(DemOptions& options, std::vector<Parameter> own) {
    std::vector<Parameter> all{{"input", "Elevation model",
                                "A raster of heights, in any format that GDAL reads and any CRS.",
                                bind::raster_input(options.input), Presence::required}};
    for (auto part : {std::move(own), dem_details(options)}) {
        std::ranges::move(part, std::back_inserter(all));
    }
    return with_run_parameters(options, std::move(all));
}

Parameters joined(DemOptions& options, std::initializer_list<Parameters> parts) {
    Parameters own;
    for (const Parameters& part : parts) std::ranges::copy(part, std::back_inserter(own));
    return with_dem_parameters(options, std::move(own));
}

}  // namespace terracast
