#include "engine/io/input_grid.hpp"

namespace terracast::io {

InputGrid::InputGrid(const RasterInput& dem, InputContext context)
    : context_(std::move(context)),
      dem_(std::make_shared<HeightReader>(dem, RasterKeys{}, context_.warn, context_.progress)),
      grid_(dem_->georeference()),
      period_(dem_->period()) {
    context_.note_files(dem_->files());
}

Window InputGrid::window_of(const std::optional<Extent>& extent, const Warn& warn) const {
    if (extent && !grid_.is_placed) {
        throw InputError("`extent` needs a raster that is georeferenced.");
    }
    return extent ? grid_.window_of(*extent, "extent", warn) : grid_.window();
}

HeightReader InputGrid::open_heights(const RasterInput& input, RasterKeys keys) const {
    return noted(
        HeightReader(input, std::move(keys), context_.warn, context_.progress, dem_.get()));
}

HeightReader InputGrid::open_continuous(const RasterInput& input,
                                        const std::string& parameter) const {
    RasterInput as_stored = input;
    as_stored.z_unit = HeightUnit::metre;
    return open_heights(as_stored, {parameter, "", ""});
}

MaskReader InputGrid::open_mask(const RasterInput& input, const std::string& parameter) const {
    if (is_vector(input)) return {parameter, read_features(input.path, parameter, Keep::near_grid)};
    return {parameter, open_continuous(input, parameter)};
}

ValueReader InputGrid::open_values(const RasterInput& input, std::string_view parameter) const {
    return noted(ValueReader(input, parameter, context_.warn, context_.progress, &grid_.crs));
}

InputTable InputGrid::read_features(const std::string& source, std::string_view parameter,
                                    Keep keep) const {
    InputTable table = io::read_features(source, parameter, grid_, context_, keep);
    move_to(grid_, table, context_.warn, context_.progress);
    return table;
}

}  // namespace terracast::io
