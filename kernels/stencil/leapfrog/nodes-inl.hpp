// What a leapfrog model's formulas see: consecutive cells of a tile's row, one to a lane.
#if defined(TERRACAST_LEAPFROG_NODES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_LEAPFROG_NODES_INL
#undef TERRACAST_LEAPFROG_NODES_INL
#else
#define TERRACAST_LEAPFROG_NODES_INL
#endif

#include "kernels/stencil/leapfrog/pool.hpp"
#include "kernels/stencil/patch-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// `Plain` says at compile time that neither the tile nor the model has a special case.
template <bool Plain>
struct Nodes {
    /// Takes the cells from `within` the task on.
    TERRACAST_LANE_FN Nodes(const leapfrog::Pool& pool, const leapfrog::Task& task, Cell within,
                            int* fault_flag)
        : cell{task.first.col + within.col, task.first.row + within.row},
          kind(task.kind),
          stride(pool.stride),
          plane_size(pool.plane_size),
          fields(pool.fields + pool.place_of(task.run, 0, task.first) + within.row * stride +
                 within.col),
          ground_planes(pool.ground + place_in(task.ground, task, within)),
          kept_planes(pool.kept + place_in(task.kept, task, within)),
          fault(fault_flag) {}

    static TERRACAST_LANE_FN std::int64_t place_in(int plane, const leapfrog::Task& task,
                                                   Cell within) {
        const int first_row = Plain ? 0 : task.first.row % leapfrog::tile_rows;
        return std::int64_t{plane} * leapfrog::tile_cells +
               (first_row + within.row) * leapfrog::tile_cols + within.col;
    }

    /// Only the fields of the other stage may be read at an offset.
    TERRACAST_LANE_FN Float get(int plane, Cell offset = {}) const {
        return load(fields + plane * plane_size + offset.row * stride + offset.col);
    }
    TERRACAST_LANE_FN void set(int plane, Float value) const {
        store(value, fields + plane * plane_size);
    }

    TERRACAST_LANE_FN Float ground(int plane) const {
        return load(ground_planes + plane * leapfrog::tile_cells);
    }
    TERRACAST_LANE_FN Float kept(int plane) const {
        return load(kept_planes + plane * leapfrog::tile_cells);
    }
    TERRACAST_LANE_FN void keep(int plane, Float value) const {
        store(value, kept_planes + plane * leapfrog::tile_cells);
    }

    /// Looks up a value for each column (axis 0) or row. The table must cover whole tiles.
    template <int Axis>
    TERRACAST_LANE_FN Float along(const float* table) const {
        if constexpr (Axis == 0) return load(table + cell.col);
        return table[cell.row];
    }

    TERRACAST_LANE_FN void report_fault() const { *fault = 1; }

    Cell cell;
    int kind;
    int stride;
    std::int64_t plane_size;
    float* fields;
    const float* ground_planes;
    float* kept_planes;
    int* fault;
};

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
