#include "kernels/core/mirror.hpp"

#include <tbb/parallel_for.h>

#include <cstring>

namespace terracast::kernels {

std::shared_ptr<void> allocate_on(Device device, std::size_t bytes) {
    return device.gpu ? cuda::allocate(*device.gpu, bytes) : allocate_cells(bytes);
}

void clear_on(Device device, void* memory, std::size_t bytes) {
    if (bytes == 0) return;
    if (device.gpu) {
        cuda::clear(memory, bytes);
        return;
    }
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, bytes, 1 << 20), [&](const auto& part) {
        std::memset(static_cast<char*>(memory) + part.begin(), 0, part.size());
    });
}

void copy_rows(Device device, void* to, std::size_t to_stride, const void* from,
               std::size_t from_stride, std::size_t row_bytes, int rows) {
    if (row_bytes == 0 || rows == 0) return;
    if (device.gpu) {
        cuda::copy_rows(to, to_stride, from, from_stride, row_bytes, rows);
        return;
    }
    for (int row = 0; row < rows; ++row) {
        std::memcpy(static_cast<char*>(to) + row * to_stride,
                    static_cast<const char*>(from) + row * from_stride, row_bytes);
    }
}

}  // namespace terracast::kernels
