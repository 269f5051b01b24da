// A GPU's memory, for code that is not compiled as CUDA. Every call waits for its end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>

namespace terracast::cuda {

/// Makes it the GPU that this thread uses.
void use(int gpu);

/// Uses the GPU, and allocates there.
std::shared_ptr<void> allocate(int gpu, std::size_t bytes);

/// Memory of the host's that every GPU reads and writes at the bus's full speed.
std::shared_ptr<void> allocate_pinned(std::size_t bytes);

/// Either way between the host and the GPU.
void copy(void* to, const void* from, std::size_t bytes);

/// The rows of each side start its stride of bytes apart.
void copy_rows(void* to, std::size_t to_stride, const void* from, std::size_t from_stride,
               std::size_t row_bytes, int rows);

inline constexpr std::int16_t narrow_nodata = std::numeric_limits<std::int16_t>::min();

/// Turns whole numbers in pinned memory into floats on the GPU.
void copy_widened(float* to, std::span<const std::int16_t> from);

void clear(void* memory, std::size_t bytes);

}  // namespace terracast::cuda
