#include "engine/io/raster/align/mask.hpp"

#include <algorithm>

#include "engine/io/raster/align/align.hpp"
#include "engine/io/vector/rasterize.hpp"

namespace terracast::io {

namespace {

Grid<float> marked_by(const InputTable& polygons, const Georeference& onto, Progress& progress) {
    const Grid<std::uint8_t> inside =
        rasterize_polygons(polygons, std::vector<double>(polygons.rows.size(), 1), onto, progress);
    Grid<float> marks(onto.cols, onto.rows);
    std::ranges::copy(inside.view().cells(), marks.view().data);
    return marks;
}

}  // namespace

MaskReader::MaskReader(std::string parameter, HeightReader raster)
    : parameter_(std::move(parameter)), raster_(std::move(raster)) {
    raster_->read_as_marks();
}

bool MaskReader::reaches_beyond(const Georeference& grid) const {
    const Bounds inside = grid.bounds(grid.window().grown(1));
    return std::ranges::any_of(polygons_.rows, [&](const Row& row) {
        const Bounds own = row.shape ? row.shape.bounds() : inside;
        return own.x_min < inside.x_min || own.x_max > inside.x_max || own.y_min < inside.y_min ||
               own.y_max > inside.y_max;
    });
}

Window MaskReader::window_on(const Georeference& grid) const {
    Window found;
    for (const Row& row : polygons_.rows) {
        if (row.shape) found = united(found, grid.window_touching(row.shape.bounds()));
    }
    if (!raster_) return found;
    const Georeference& own = raster_->georeference();
    // Longitudes may wrap around, and a raster of the world has no bounds in a local CRS.
    if (grid.crs.is_geographic() || (grid.crs && !grid.crs.same_plane_as(own.crs))) {
        return grid.window();
    }
    return grid.window_touching(own.bounds(own.window().grown(1)));
}

Grid<float> MaskReader::read(const Georeference& onto, Window part, Progress& progress) {
    Grid<float> marks = raster_ ? read_aligned(*raster_, onto, part, {}, progress)
                                : marked_by(polygons_, onto.part(part), progress);
    for (float& mark : marks.view().cells()) mark = mark >= 0.5F ? 1 : 0;
    return marks;
}

Grid<float> MaskReader::read(const Georeference& onto, Progress& progress) {
    Grid<float> marks = read(onto, onto.window(), progress);
    if (std::ranges::count(marks.view().cells(), 1) == 0) throw marks_nothing_in(onto);
    return marks;
}

InputError MaskReader::marks_nothing_in(const Georeference& grid) const {
    return InputError("`{}` marks no cell within {}. Check its CRS.", parameter_, grid.describe());
}

}  // namespace terracast::io
