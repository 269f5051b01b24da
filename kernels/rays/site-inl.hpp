// A cell's own vertical, true north and ground scale, interpolated between the nodes of sites.hpp.
#if defined(TERRACAST_SITE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_SITE_INL
#undef TERRACAST_SITE_INL
#else
#define TERRACAST_SITE_INL
#endif

#include <cstddef>

#include "kernels/rays/sites.hpp"
#include "kernels/rays/vector-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

struct Site {
    Vector east;
    Vector north;
    Vector up;
    EastNorth cols_per_metre;  ///< The gradient of the column number on the ground.
    EastNorth rows_per_metre;  ///< The gradient of the row number on the ground.
    Float earth_radius;
    Float gravity;
};

/// A position in a table: an entry, and the fraction of the way to the next.
struct Between {
    Int entry;
    Float share;
};

/// Locates a column or a row among those of a SiteLattice.
TERRACAST_LANE_FN Between between_nodes(int shift, Int place, Float offset, int first, int last) {
    const Int node = (place - first) >> shift;
    const Int start = first + node * (1 << shift);
    const Int length = max(min(last - start, Int{1 << shift}), Int{1});
    return {node, (to_float(place - start) + offset) / to_float(length)};
}

/// Interpolates bilinearly between the four lattice nodes around a cell.
class Nodes {
public:
    TERRACAST_LANE_FN Nodes(const SiteLattice& lattice, Cells cell, Offsets offset)
        : values_(reinterpret_cast<const float*>(lattice.nodes.data)),
          col_(between_nodes(lattice.shift, cell.col, offset.col, lattice.first.col,
                             lattice.last.col)),
          row_(between_nodes(lattice.shift, cell.row, offset.row, lattice.first.row,
                             lattice.last.row)),
          above_((row_.entry * lattice.nodes.cols + col_.entry) * floats_per_node),
          below_(above_ + lattice.nodes.cols * floats_per_node) {}

    /// Interpolates the float that lies `offset` bytes into a SiteNode.
    TERRACAST_LANE_FN Float value(std::size_t offset) const {
        const std::size_t floats_before = offset / sizeof(float);
        const float* const left = values_ + floats_before;
        const float* const right = left + floats_per_node;
        return between(between(gather(left, above_), gather(right, above_), col_.share),
                       between(gather(left, below_), gather(right, below_), col_.share),
                       row_.share);
    }

    TERRACAST_LANE_FN Vector vector(std::size_t offset) const {
        return {value(offset), value(offset + sizeof(float)), value(offset + 2 * sizeof(float))};
    }

private:
    static constexpr int floats_per_node = sizeof(SiteNode) / sizeof(float);

    const float* values_;
    Between col_;
    Between row_;
    Int above_;
    Int below_;
};

/// Returns the Site at `offset` from a cell's centre. Near a pole, north turns even within a cell.
TERRACAST_LANE_FN Site site_at(const SiteLattice& lattice, Cells cell, Offsets offset) {
    const Nodes nodes(lattice, cell, offset);
    const Vector up = normalized(nodes.vector(offsetof(SiteNode, up)));

    // Within a centimetre of a pole, the directions are those of longitude 0.
    const Float from_axis = distance_from_axis(up);
    const Mask off_pole = from_axis > 1.5e-9F;
    const Vector east{select(off_pole, -up.y / from_axis, 0.0F),
                      select(off_pole, up.x / from_axis, 1.0F), 0.0F};
    const Vector north{-up.z * east.y, up.z * east.x, from_axis};

    const Vector per_col = nodes.vector(offsetof(SiteNode, per_col));
    const Vector per_row = nodes.vector(offsetof(SiteNode, per_row));
    const EastNorth col{dot(per_col, east), dot(per_col, north)};
    const EastNorth row{dot(per_row, east), dot(per_row, north)};
    const Float per_area = 1.0F / mul_add(col.east, row.north, -(col.north * row.east));
    return {.east = east,
            .north = north,
            .up = up,
            .cols_per_metre = {row.north * per_area, -row.east * per_area},
            .rows_per_metre = {-col.north * per_area, col.east * per_area},
            .earth_radius = nodes.value(offsetof(SiteNode, earth_radius)),
            .gravity = nodes.value(offsetof(SiteNode, gravity))};
}

/// Returns the ground distance of a step between cells.
TERRACAST_LANE_FN Float metres_of(const Site& site, Cell step) {
    const EastNorth& cols = site.cols_per_metre;
    const EastNorth& rows = site.rows_per_metre;
    const auto col = static_cast<float>(step.col);
    const auto row = static_cast<float>(step.row);
    const EastNorth way{col * rows.north - row * cols.north, row * cols.east - col * rows.east};
    return sqrt(dot(way, way)) / abs(cols.east * rows.north - cols.north * rows.east);
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
