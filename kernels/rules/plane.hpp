// The grids that a rule reads and writes.
#pragma once

#include "kernels/core/device.hpp"
#include "kernels/core/grid.hpp"
#include "kernels/rules/program.hpp"

namespace terracast::kernels::rules {

/// The shape that all planes of a run share: a window of the raster in one or more layers, with a
/// halo as wide as the rule reaches.
struct PlaneShape {
    Window cells;
    int layers = 1;
    Offset halo;

    constexpr Window held() const { return cells.grown(Cell{halo.col, halo.row}); }

    /// A row has room for the widest SIMD vector to start at its last cell.
    constexpr int stride() const { return held().cols + 7; }
    constexpr int all_layers() const { return layers + 2 * halo.layer; }
    constexpr std::ptrdiff_t layer_stride() const { return std::ptrdiff_t{stride()} * held().rows; }
    constexpr std::ptrdiff_t size() const { return layer_stride() * all_layers(); }
    std::size_t bytes() const { return sizeof(double) * size(); }

    constexpr std::ptrdiff_t index_of(Cell cell, int layer) const {
        const Cell local = held().local(cell);
        return (layer + halo.layer) * layer_stride() + std::ptrdiff_t{local.row} * stride() +
               local.col;
    }
};

/// Sets values that are on `device`.
void fill_with(Device device, std::span<double> values, double value);

/// Its addresses are on its device. Copies share their cells.
class Plane {
public:
    Plane() = default;

    /// Its cells are not initialised.
    explicit Plane(const PlaneShape& shape, Device device = {});

    /// Returns this plane of the host's, or for a GPU a copy of it.
    Plane on(Device device) const;

    explicit operator bool() const { return !!storage_; }
    double* data() const { return static_cast<double*>(storage_.get()); }
    double* at(Cell cell, int layer = 0) const { return data() + shape_.index_of(cell, layer); }
    double* first_cell() const { return at({shape_.cells.col, shape_.cells.row}); }

    /// Returns whole rows of a layer, with their halo.
    GridView<double> rows(int first, int count, int layer) const {
        return {at({shape_.held().col, first}, layer), shape_.stride(), count};
    }

    void fill_with_nodata() const;
    void copy_to(const Plane& other) const;

    /// Fills the halo from the opposite sides, as on a torus.
    void wrap_around(bool rows_and_layers_too) const;

private:
    PlaneShape shape_;
    Device device_;
    std::shared_ptr<void> storage_;
};

}  // namespace terracast::kernels::rules
