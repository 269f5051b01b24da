// The grids that a rule reads and writes.
#pragma once

#include "kernels/core/grid.hpp"
#include "kernels/rules/program.hpp"

namespace terracast::kernels::rules {

/// The shape that all planes of a run share: a window of the raster in one or more layers, with a
/// halo as wide as the rule reaches.
struct PlaneShape {
    Window cells;
    int layers = 1;
    Offset halo;

    Window held() const { return cells.grown(Cell{halo.col, halo.row}); }

    /// A row has room for the widest SIMD vector to start at its last cell.
    int stride() const { return held().cols + 7; }
    int all_layers() const { return layers + 2 * halo.layer; }
    std::ptrdiff_t layer_stride() const { return std::ptrdiff_t{stride()} * held().rows; }
    std::size_t bytes() const { return sizeof(double) * layer_stride() * all_layers(); }

    std::ptrdiff_t index_of(Cell cell, int layer) const {
        const Cell local = held().local(cell);
        return (layer + halo.layer) * layer_stride() + std::ptrdiff_t{local.row} * stride() +
               local.col;
    }
};

class Plane {
public:
    Plane() = default;

    /// Its cells are not initialised.
    explicit Plane(const PlaneShape& shape)
        : shape_(shape), values_(shape.stride(), shape.held().rows * shape.all_layers()) {}

    explicit operator bool() const { return !!values_.view(); }
    const double* data() const { return values_.view().data; }
    std::span<double> all() { return values_.view().cells(); }
    double* at(Cell cell, int layer = 0) {
        return values_.view().data + shape_.index_of(cell, layer);
    }

    /// Returns whole rows of a layer, with their halo.
    GridView<double> rows(int first, int count, int layer) {
        return {at({shape_.held().col, first}, layer), shape_.stride(), count};
    }

    /// Fills the halo from the opposite sides, as on a torus.
    void wrap_around(bool rows_and_layers_too);

private:
    PlaneShape shape_;
    Grid<double> values_;
};

}  // namespace terracast::kernels::rules
