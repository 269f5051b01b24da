#include "engine/catalogue/bindings.hpp"
#include "engine/viewshed/viewshed.hpp"
#include "resources/styles.hpp"

namespace terracast {

namespace {

constexpr Range heights{0, 1e8};  // Beyond geostationary orbit.
constexpr double equator = 4e7;
constexpr Range azimuths{0, 360};
constexpr Range pitches{-90, 90};
constexpr Presence advanced = Presence::advanced;

std::vector<Parameter> parameters(ViewshedOptions& options) {
    return {
        {"observer", "Observer",
         "Where the observer stands: x,y in the DEM's CRS, or in another as in "
         "'7.1,43.7 [EPSG:4326]'. It is moved to the centre of its cell.",
         bind::point(options.observer), Presence::required},
        {"observer_height", "Observer height", "The height of the eye above the ground.",
         bind::number(options.observer_height, "m", heights)},
        {"target_height", "Target height",
         "The height above the ground of what is to be seen on each cell.",
         bind::number(options.target_height, "m", heights)},
        {"max_distance", "Maximum distance",
         "Cells farther away are left out. By default there is no limit.",
         bind::distance(options.max_distance, {0.001, equator})},

        {"output", "Viewshed",
         "1 where the target is seen, 0 where it is hidden, and 255 for "
         "nodata and for cells that the limits leave out.",
         bind::raster_output(options.output, "", styles::viewshed), Presence::required},
        {"required_height", "Required height",
         "How high above each cell a target must be to be seen. 0 where the ground is seen.",
         bind::raster_output(options.required_height, "m", styles::required_height)},
        {"source_height", "Source height",
         "How high above the observer's ground something must be to be seen from the target on "
         "each cell. A turbine's height minus this is how much of it shows. Always exact, also "
         "with r2.",
         bind::raster_output(options.source_height, "m", styles::source_height)},

        {"algorithm", "Algorithm",
         "r3 is exact. r2 is faster on large DEMs, and differs on 1 to 5% of the seen cells, most "
         "in towns.",
         bind::choice(options.algorithm, {"r3", "r2"}), advanced},
        {"observer_altitude", "Observer altitude",
         "The eye's height above the DEM's zero, as for an aircraft. It replaces the observer "
         "height.",
         bind::number(options.observer_altitude, "m", {-12'000, heights.max}), advanced},
        {"min_distance", "Minimum distance", "Nearer cells are left out, but still block the view.",
         bind::distance(options.min_distance, {0, equator}), advanced},
        {"azimuth_start", "Start azimuth",
         "Where the sector of view begins, clockwise from true north.",
         bind::number(options.azimuth_start, "degrees", azimuths), advanced},
        {"azimuth_end", "End azimuth",
         "Where the sector ends. It may pass north, as from 315 to 45. Equal azimuths mean all "
         "round.",
         bind::number(options.azimuth_end, "degrees", azimuths), advanced},
        {"min_pitch", "Lowest pitch",
         "Targets below this angle from the eye are left out. 0 is level, and -90 straight down.",
         bind::number(options.min_pitch, "degrees", pitches), advanced},
        {"max_pitch", "Highest pitch", "Targets above this angle from the eye are left out.",
         bind::number(options.max_pitch, "degrees", pitches), advanced},
        {"curvature", "Allow for the Earth's curvature",
         "Lower distant ground by the Earth's curvature, less refraction.",
         bind::flag(options.curvature), advanced},
        {"refraction", "Refraction coefficient",
         "How much the air bends sight lines, as a share of the Earth's curvature: 1/7 for light, "
         "0.25 for radio.",
         bind::number(options.refraction, "", {-4, 1}), advanced},
        {"screening", "Screening surface",
         "Woods and buildings. They block the view, while the observer and the targets stand on "
         "the DEM. It may have any grid and CRS, and be nodata where nothing stands.",
         bind::raster_input(options.screening), advanced},
        {"screening_heights", "Screening heights",
         "absolute for a surface model, and above_ground for heights of trees and buildings.",
         bind::choice(options.screening_heights, {"absolute", "above_ground"}), advanced},
        {"screening_z_unit", "Unit of the screening's heights",
         "By default the unit that it declares, or else the DEM's if they share a CRS.",
         bind_height_unit(options.screening.z_unit), advanced},
        {"screening_nodata", "Further nodata values of the screening",
         "Stored values that mark voids in the screening but are not declared.",
         bind::value_ranges(options.screening.nodata), advanced},
        {"crop", "Crop to the maximum distance",
         "Cut the results to the range. Otherwise they cover the DEM, and stack cell for cell.",
         bind::flag(options.crop), advanced},
    };
}

}  // namespace

Declaration declare(ViewshedOptions& options) {
    return {
        .name = "viewshed",
        .label = "Viewshed",
        .group = "Visibility",
        .summary = "Maps what an observer sees, and how high the rest must be to be seen.",
        .help =
            "A sight line runs from the observer's eye to every cell, and is tested against the "
            "ground at each row and column that it crosses. Lengths are metres on the ground in "
            "any CRS, degrees and feet included. Nodata blocks nothing.",
        .tags = {"visibility", "line of sight", "zone of theoretical visibility", "ztv", "dem"},
        .example = {{"input", "dem.tif"},
                    {"observer", "-118.15,34.32 [EPSG:4326]"},
                    {"observer_height", "10"},
                    {"output", "seen.tif"}},
        .parameters = with_dem_parameters(options, parameters(options)),
        .figures = {{"seen_cells", "Cells seen", true},
                    {"hidden_cells", "Cells hidden", true},
                    {"seen_km2", "Area seen (km2)"}},
    };
}

}  // namespace terracast
