#include "engine/geodesy/cell_areas.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace terracast {

CellAreas::CellAreas(const Georeference& raster, Progress& progress) {
    // Near a pole a grid in degrees turns from each cell to the next, but its areas stay smooth.
    const int shift = std::bit_width(static_cast<unsigned>(std::min(raster.rows, 1 << 16)) / 512);
    const Globe globe(raster, raster.crs.is_geographic() ? shift : 0);
    const Window which = globe.nodes_for(raster.window());
    const Grid<kernels::SiteNode> nodes = globe.nodes(which, progress);
    lattice_ = globe.lattice({}, which, raster.window());
    nodes_ = {which.cols, which.rows};
    std::ranges::transform(
        nodes.view().cells(), nodes_.view().data,
        [](const kernels::SiteNode& node) { return std::fmax(area_of(node), 0); });
    const auto [least, most] = std::ranges::minmax(nodes_.view().cells());
    units_per_square_metre_ = 0x1p26 / most;  // A sum of 2^37 cells still fits.
    if (most < 1.001 * least) everywhere_ = (least + most) / 2;
}

double CellAreas::at(Cell cell) const {
    if (everywhere_) return *everywhere_;
    const auto share = [&](int place, int last) {
        const int start = place >> lattice_.shift << lattice_.shift;
        return static_cast<double>(place - start) /
               std::clamp(last - start, 1, 1 << lattice_.shift);
    };
    const Cell node{cell.col >> lattice_.shift, cell.row >> lattice_.shift};
    const auto along = [&](int row) {
        return std::lerp(nodes_[{node.col, row}], nodes_[{node.col + 1, row}],
                         share(cell.col, lattice_.last.col));
    };
    return std::lerp(along(node.row), along(node.row + 1), share(cell.row, lattice_.last.row));
}

}  // namespace terracast
