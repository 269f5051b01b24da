#pragma once

#include <array>
#include <memory>
#include <type_traits>

#include "kernels/core/device.hpp"
#include "kernels/core/gpu/gpu_memory.hpp"
#include "kernels/core/gpu/transfer.hpp"
#include "kernels/core/grid.hpp"

namespace terracast::kernels {

/// Allocates uninitialised scratch memory on the device. It is never transferred over PCIe.
std::shared_ptr<void> allocate_on(Device device, std::size_t bytes);

void clear_on(Device device, void* memory, std::size_t bytes);

/// Copies rows between the host and the device, in either direction. The strides are the bytes from
/// one row's start to the next.
void copy_rows(Device device, void* to, std::size_t to_stride, const void* from,
               std::size_t from_stride, std::size_t row_bytes, int rows);

/// Copies a grid from the device to `host`. On the device, its rows start `stride` cells apart.
template <class T>
void copy_from(Device device, const T* first, int stride, GridView<T> host) {
    const std::size_t row_bytes = sizeof(T) * host.cols;
    copy_rows(device, host.data, row_bytes, first, sizeof(T) * stride, row_bytes, host.rows);
}

template <class T>
void copy_to(Device device, std::remove_const_t<T>* first, int stride, GridView<T> host) {
    const std::size_t row_bytes = sizeof(T) * host.cols;
    copy_rows(device, first, sizeof(T) * stride, host.data, row_bytes, row_bytes, host.rows);
}

/// Makes a host grid accessible to a device: the CPU uses the grid itself, and a GPU gets a copy. A
/// grid of const cells is an input, and is uploaded on construction. A null view stays null.
template <class T>
class Mirror {
public:
    Mirror(Device device, GridView<T> host) : device_(device), host_(host), view_(host) {
        if (!device.gpu || !host) return;
        storage_ = cuda::allocate(*device.gpu, bytes());
        view_.data = static_cast<T*>(storage_.get());
        if constexpr (std::is_const_v<T>) send();
    }

    /// Mirrors a list as a grid of one row.
    Mirror(Device device, std::span<T> list)
        : Mirror(device, GridView<T>{list.empty() ? nullptr : list.data(),
                                     static_cast<int>(list.size()), 1}) {}

    GridView<T> view() const { return view_; }

    /// Zeroes the device's grid, for a result that is accumulated.
    void clear() const { clear_on(device_, view_.data, bytes()); }

    /// Uploads the host's values, for a result that starts from them.
    void send() const {
        if (!device_.gpu || !storage_) return;
        if constexpr (std::is_same_v<const T, const float>) {
            transfer::send(*device_.gpu, static_cast<float*>(storage_.get()), host_.cells());
        } else {
            transfer::send(*device_.gpu, storage_.get(), std::as_bytes(host_.cells()));
        }
    }

    /// Downloads the device's values into the host's grid.
    void fetch() const {
        if (!device_.gpu || !storage_) return;
        transfer::fetch(*device_.gpu, std::as_writable_bytes(host_.cells()), view_.data);
    }

private:
    std::size_t bytes() const { return host_.size() * sizeof(T); }

    Device device_;
    GridView<T> host_;
    GridView<T> view_;
    std::shared_ptr<void> storage_;
};

template <class T, std::same_as<GridView<T>>... Grids>
std::array<Mirror<T>, sizeof...(Grids)> mirrors_of(Device device, Grids... grids) {
    return {Mirror<T>(device, grids)...};
}

}  // namespace terracast::kernels
