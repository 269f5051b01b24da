#include "kernels/rules/plane.hpp"

#include "kernels/core/edges.hpp"
#include "kernels/core/mirror.hpp"
#include "kernels/rules/cuda.hpp"

namespace terracast::kernels::rules {

void fill_with(Device device, std::span<double> values, double value) {
    if (!device.gpu) {
        std::ranges::fill(values, value);
        return;
    }
    constexpr int threads = 256;
    FillKernel({&rules_fatbin, "fill_doubles"})
        .launch(static_cast<int>(values.size() / threads) + 1, {threads},
                cuda::Stream::of_this_thread(), values, value);
}

Plane::Plane(const PlaneShape& shape, Device device)
    : shape_(shape), device_(device), storage_(allocate_on(device, shape.bytes())) {}

Plane Plane::on(Device device) const {
    if (!device.gpu || !storage_) return *this;
    Plane copy(shape_, device);
    transfer::send(*device.gpu, copy.storage_.get(),
                   std::as_bytes(std::span(data(), shape_.size())));
    return copy;
}

void Plane::fill_with_nodata() const {
    fill_with(device_, std::span(data(), shape_.size()), nodata);
}

void Plane::copy_to(const Plane& other) const {
    if (device_.gpu) return cuda::copy(other.data(), data(), shape_.bytes());
    std::copy_n(data(), shape_.size(), other.data());
}

void Plane::wrap_around(bool rows_and_layers_too) const {
    if (device_.gpu) {
        return WrapKernel({&rules_fatbin, "wrap_plane"})
            .launch(shape_.held().rows * shape_.all_layers(), {128}, cuda::Stream::of_this_thread(),
                    data(), shape_, rows_and_layers_too);
    }
    const auto& [cells, layers, halo] = shape_;
    const auto for_each_beyond = [](int count, int depth, const auto& copy) {
        for (int apart = 1; apart <= depth; ++apart) {
            for (const int index : {-apart, count - 1 + apart}) {
                copy(stand_in(index, count, Edge::wrap), index);
            }
        }
    };
    for (int layer = 0; layer < layers; ++layer) {
        double* const corner = at({cells.col, cells.row}, layer);
        const std::ptrdiff_t stride = shape_.stride();
        for_each_beyond(cells.cols, halo.col, [&](int from, int to) {
            for (int row = 0; row < cells.rows; ++row) {
                corner[row * stride + to] = corner[row * stride + from];
            }
        });
        for_each_beyond(cells.rows, rows_and_layers_too ? halo.row : 0, [&](int from, int to) {
            std::ranges::copy(rows(cells.row + from, 1, layer).cells(),
                              rows(cells.row + to, 1, layer).data);
        });
    }
    const Window held = shape_.held();
    for_each_beyond(layers, rows_and_layers_too ? halo.layer : 0, [&](int from, int to) {
        std::ranges::copy(rows(held.row, held.rows, from).cells(), rows(held.row, 1, to).data);
    });
}

}  // namespace terracast::kernels::rules
