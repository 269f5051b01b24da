#include "engine/solar/surroundings.hpp"

#include <algorithm>
#include <cmath>

#include "engine/io/align.hpp"

namespace terracast::solar {

Surroundings::Surroundings(Run& run, const Landscape& landscape, const SunlightOptions& options)
    : run_(&run), landscape_(&landscape), options_(&options) {
    open(albedo_, options.albedo_raster, "albedo_raster");
    open(geoid_, options.geoid, "geoid");
}

Surroundings::Surroundings(Run& run, const Landscape& landscape, const LightMapOptions& options)
    : Surroundings(run, landscape, static_cast<const SunlightOptions&>(options)) {
    open(sky_view_, options.sky_view, "sky_view");
    if (options.mask) {
        mask_.emplace(options.mask, "mask", landscape.dem(), run.warn(), run.progress());
    }
}

void Surroundings::open(Input& input, const RasterInput& raster, const std::string& parameter) {
    if (!raster) return;
    input.reader.emplace(io::HeightReader::of_plain_values(raster, parameter, run_->warn(),
                                                           run_->progress(), landscape_->dem()));
}

std::vector<std::string> Surroundings::files() const {
    std::vector<std::string> files = mask_ ? mask_->files() : std::vector<std::string>{};
    for (const Input* const input : {&albedo_, &geoid_, &sky_view_}) {
        if (input->reader) std::ranges::copy(input->reader->files(), std::back_inserter(files));
    }
    return files;
}

int Surroundings::grids() const {
    return static_cast<int>(
        std::ranges::count(std::array{albedo_.reader.has_value(), geoid_.reader.has_value(),
                                      sky_view_.reader.has_value(), mask_.has_value()},
                           true));
}

std::int64_t Surroundings::read(Input& input, std::string_view parameter, Range range,
                                Progress& progress) {
    if (!input.reader) return 0;
    // Averaging a finer grid is just what these need, so it gets no warning.
    input.cells = io::read_aligned(*input.reader, landscape_->results(), {.value = nodata},
                                   progress, [](const std::string&) {});
    const io::Statistics values = io::Statistics::of(input.cells.view());
    if (values.count == 0) {
        throw InputError("`{}` has no value within {}.", parameter,
                         landscape_->results().describe());
    }
    constexpr double rounding = 1e-4;
    if (values.lowest < range.min - rounding || values.highest > range.max + rounding) {
        throw InputError(
            "`{}` holds values from {:g} to {:g}, and they must be from {} to {}. Scale it, or "
            "declare its nodata.",
            parameter, values.lowest, values.highest, range.min, range.max);
    }

    const Window targets = landscape_->targets();
    std::int64_t missing = 0;
    for (int row = 0; row < targets.rows; ++row) {
        for (int col = 0; col < targets.cols; ++col) {
            const bool wanted =
                (!mask() || marks_[{col, row}] != 0) &&
                !std::isnan(landscape_->height_at({targets.col + col, targets.row + row}));
            missing += wanted && std::isnan(input.cells[{col, row}]) ? 1 : 0;
        }
    }
    return missing;
}

void Surroundings::read(Progress& progress) {
    if (mask_) marks_ = mask_->read(landscape_->results(), progress);

    if (const std::int64_t missing = read(geoid_, "geoid", {-200, 200}, progress)) {
        throw InputError("`geoid` has no value on {} of the DEM's cells. It must cover them all.",
                         missing);
    }
    if (const std::int64_t missing = read(albedo_, "albedo_raster", {0, 1}, progress)) {
        run_->warn()(
            fmt::format("`albedo_raster` has no value on {} cells, which take `albedo`, {}.",
                        missing, options_->albedo));
    }
    std::ranges::replace_if(
        albedo_.cells.view().cells(), [](float value) { return std::isnan(value); },
        static_cast<float>(options_->albedo));

    if (const std::int64_t missing = read(sky_view_, "sky_view", {0, 1}, progress)) {
        run_->warn()(
            fmt::format("`sky_view` has no value on {} cells, which are left as nodata.", missing));
    }
    if (sky_view() && mask()) {
        std::ranges::transform(sky_view().cells(), mask().cells(), sky_view_.cells.view().data,
                               [](float share, float mark) { return mark != 0 ? share : nodata; });
    }
}

ValueRange Surroundings::altitudes() const {
    const io::Statistics ground = landscape_->heights_of_targets();
    const io::Statistics sea =
        undulation() ? io::Statistics::of(undulation()) : io::Statistics{0, 0};
    return {ground.lowest + options_->receiver_height - sea.highest,
            ground.highest + options_->receiver_height - sea.lowest};
}

}  // namespace terracast::solar
