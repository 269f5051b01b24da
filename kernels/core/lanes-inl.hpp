// Formulas are written once, on the types Float, Int and Mask. On CUDA these are one thread's
// float, int and bool. On the CPU they are SIMD vectors, one cell or line to a lane.
//
// A file of formulas is named *-inl.hpp, has a toggling guard like this one's (Highway compiles it
// again for each instruction set), and puts its code in the namespace TERRACAST_LANES.
//
// Its functions are TERRACAST_LANE_FN, and inlined. One that is seldom called is
// TERRACAST_LANE_COLD_FN, so that it takes none of its caller's registers. An inner loop passes it
// values: CUDA would keep anything that is passed by reference in memory. A lambda that works on
// lanes has TERRACAST_LANE_LAMBDA after its parameters.
//
// Every operation is correctly rounded and the compilers fuse none of their own, so
// CUDA and any CPU with FMA give the same bits.
#if defined(TERRACAST_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_LANES_INL
#undef TERRACAST_LANES_INL
#else
#define TERRACAST_LANES_INL
#endif

#ifdef __CUDACC__
#include "kernels/core/lanes_cuda.cuh"
#else
#include "kernels/core/lanes_cpu-inl.hpp"
#endif

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

TERRACAST_LANE_FN Mask is_known(Float value) { return !is_nodata(value); }

/// Returns the smaller value, or `best` where `candidate` is nodata.
TERRACAST_LANE_FN Float fmin(Float best, Float candidate) {
    return select(candidate < best, candidate, best);
}

/// Clamps `value` to the range from `low` to `high`. Nodata gives `low`.
TERRACAST_LANE_FN Float clamped(Float value, float low, float high) {
    return fmin(high, fmax(low, value));
}

TERRACAST_LANE_FN Float between(Float from, Float to, Float share) {
    return mul_add(share, to - from, from);
}

/// A cell, or a step between cells, in each lane.
struct Cells {
    Int col;
    Int row;
};

TERRACAST_LANE_FN Cells in_every_lane(Cell cell) { return {cell.col, cell.row}; }
TERRACAST_LANE_FN Cells operator+(Cells a, Cells b) { return {a.col + b.col, a.row + b.row}; }
TERRACAST_LANE_FN Cells operator-(Cells a, Cells b) { return {a.col - b.col, a.row - b.row}; }
TERRACAST_LANE_FN Int index_in(GridView<const float> grid, Cells cells) {
    return cells.row * grid.cols + cells.col;
}

/// A displacement on the grid in each lane, in fractional columns and rows.
struct Offsets {
    Float col;
    Float row;
};

TERRACAST_LANE_FN Offsets to_float(Cells cells) {
    return {to_float(cells.col), to_float(cells.row)};
}
TERRACAST_LANE_FN Offsets operator+(Offsets a, Offsets b) { return {a.col + b.col, a.row + b.row}; }
TERRACAST_LANE_FN Offsets operator-(Offsets a, Offsets b) { return {a.col - b.col, a.row - b.row}; }
TERRACAST_LANE_FN Offsets operator*(Offsets a, Offsets b) { return {a.col * b.col, a.row * b.row}; }
TERRACAST_LANE_FN Offsets operator*(Float times, Offsets a) {
    return {times * a.col, times * a.row};
}
TERRACAST_LANE_FN Offsets abs(Offsets a) { return {abs(a.col), abs(a.row)}; }
TERRACAST_LANE_FN Offsets mul_add(Float times, Offsets a, Offsets b) {
    return {mul_add(times, a.col, b.col), mul_add(times, a.row, b.row)};
}
TERRACAST_LANE_FN Offsets select(Mask mask, Offsets yes, Offsets no) {
    return {select(mask, yes.col, no.col), select(mask, yes.row, no.row)};
}

TERRACAST_LANE_FN Cells nearest_in(Window window, Cells cells) {
    return {max(min(cells.col, Int{window.end_col() - 1}), Int{window.col}),
            max(min(cells.row, Int{window.end_row() - 1}), Int{window.row})};
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
