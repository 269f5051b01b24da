#include "engine/tools/rules/geodetic_planes.hpp"

#include <tbb/parallel_for.h>

#include <cmath>
#include <numbers>

namespace terracast::rules {

namespace {

using Vector = std::array<double, 3>;

double quantity_of(Geodetic which, const Vector& up, const Vector& step) {
    constexpr double degree = std::numbers::pi / 180;
    const double from_axis = std::sqrt(up[0] * up[0] + up[1] * up[1]);
    if (which == Geodetic::longitude) return std::atan2(up[1], up[0]) / degree;
    if (which == Geodetic::latitude) return std::atan2(up[2], from_axis) / degree;
    // On a pole, east is that of longitude 0.
    const double cosine = from_axis > 0 ? up[0] / from_axis : 1;
    const double sine = from_axis > 0 ? up[1] / from_axis : 0;
    if (which == Geodetic::east_per_col || which == Geodetic::east_per_row) {
        return cosine * step[1] - sine * step[0];
    }
    return from_axis * step[2] - up[2] * (cosine * step[0] + sine * step[1]);
}

}  // namespace

void fill_geodetic(const Globe& globe, Geodetic which, Window part, double* first, int stride,
                   Progress& progress) {
    const Window numbers = globe.nodes_for(part);
    const Grid<kernels::SiteNode> nodes = globe.nodes(numbers, progress);
    const kernels::SiteLattice lattice =
        globe.lattice(nodes.view(), numbers, {0, 0, part.end_col(), part.end_row()});
    const auto between_nodes = [&](int index, int last) {
        const int before = index >> lattice.shift << lattice.shift;
        const int gap = std::min(before + (1 << lattice.shift), last) - before;
        return gap > 0 ? static_cast<double>(index - before) / gap : 0.0;
    };
    const bool is_per_col = which == Geodetic::east_per_col || which == Geodetic::north_per_col;
    tbb::parallel_for(part.row, part.end_row(), [&](int row) {
        const double down = between_nodes(row, lattice.last.row);
        for (int col = part.col; col < part.end_col(); ++col) {
            const double across = between_nodes(col, lattice.last.col);
            const Cell node = numbers.local(Cell{col >> lattice.shift, row >> lattice.shift});
            Vector up{};
            Vector step{};
            for (const Cell corner : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}, Cell{1, 1}}) {
                const double weight =
                    (corner.col > 0 ? across : 1 - across) * (corner.row > 0 ? down : 1 - down);
                const kernels::SiteNode& site =
                    nodes[{node.col + corner.col, node.row + corner.row}];
                for (std::size_t axis = 0; axis < 3 && weight > 0; ++axis) {
                    up[axis] += weight * site.up[axis];
                    step[axis] += weight * (is_per_col ? site.per_col : site.per_row)[axis];
                }
            }
            first[std::ptrdiff_t{row - part.row} * stride + col - part.col] =
                quantity_of(which, up, step);
        }
        progress.poll();
    });
}

}  // namespace terracast::rules
