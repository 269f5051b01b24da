#include "kernels/common/mirror.hpp"

#include <tbb/parallel_for.h>

#include <cstring>

namespace terracast::kernels {

std::shared_ptr<void> allocate_on(Device device, std::size_t bytes) {
    return device.card ? cuda::allocate(*device.card, bytes) : allocate_cells(bytes);
}

void clear_on(Device device, void* memory, std::size_t bytes) {
    if (bytes == 0) return;
    if (device.card) {
        cuda::clear(memory, bytes);
        return;
    }
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, bytes, 1 << 20), [&](const auto& part) {
        std::memset(static_cast<char*>(memory) + part.begin(), 0, part.size());
    });
}

void copy_rows_from(Device device, const void* first, std::size_t stride, void* host,
                    std::size_t row_bytes, int rows) {
    if (device.card) {
        cuda::copy_rows(host, first, stride, row_bytes, rows);
        return;
    }
    for (int row = 0; row < rows; ++row) {
        std::memcpy(static_cast<char*>(host) + row * row_bytes,
                    static_cast<const char*>(first) + row * stride, row_bytes);
    }
}

}  // namespace terracast::kernels
