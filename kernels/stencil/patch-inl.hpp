// What a stencil model's formulas see: consecutive cells of a patch, one to a lane.
#if defined(TERRACAST_STENCIL_PATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_STENCIL_PATCH_INL
#undef TERRACAST_STENCIL_PATCH_INL
#else
#define TERRACAST_STENCIL_PATCH_INL
#endif

#include "kernels/core/doubles-inl.hpp"
#include "kernels/stencil/model.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

template <int Number>
struct Stage {};

/// Offsets from a cell of a patch to its neighbours.
inline constexpr int next_col = 1;
inline constexpr int next_row = stencil::patch_side;

template <class Real>
struct Patch {
    using Lanes = std::conditional_t<std::is_same_v<Real, float>, Float, Double>;

    TERRACAST_LANE_FN Lanes ground(int plane, int offset = 0) const {
        return load(ground_planes + plane * stencil::patch_stride + at + offset);
    }

    /// get() and set() are for the working planes. A stage may get only what earlier ones have set.
    TERRACAST_LANE_FN Lanes get(int plane, int offset = 0) const {
        return load(working_planes + plane * stencil::patch_stride + at + offset);
    }
    TERRACAST_LANE_FN void set(int plane, Lanes value) const {
        store(value, working_planes + plane * stencil::patch_stride + at);
    }

    // The rest are for finish().

    TERRACAST_LANE_FN void set_next(int plane, Lanes value) const {
        store(value, next_planes + plane * stencil::tile_cells + cell);
    }
    TERRACAST_LANE_FN Lanes kept(int plane) const {
        return load(kept_planes + plane * stencil::tile_cells + cell);
    }
    TERRACAST_LANE_FN void keep(int plane, Lanes value) const {
        store(value, kept_planes + plane * stencil::tile_cells + cell);
    }

    const Real* ground_planes;
    Real* working_planes;
    Real* next_planes;
    Real* kept_planes;
    int at;    ///< In the patch
    int cell;  ///< In the tile
};

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
