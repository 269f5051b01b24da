// Memory on a GPU. Every call is synchronous.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>

namespace terracast::cuda {

/// Makes `gpu` this thread's current GPU.
void use(int gpu);

/// Makes `gpu` this thread's current GPU, and allocates memory on it.
std::shared_ptr<void> allocate(int gpu, std::size_t bytes);

/// Allocates pinned host memory, which every GPU can read and write at full PCIe speed.
std::shared_ptr<void> allocate_pinned(std::size_t bytes);

/// Copies bytes between the host and the GPU, in either direction.
void copy(void* to, const void* from, std::size_t bytes);

/// Copies `rows` rows of `row_bytes` each. The strides are the bytes from one row's start
/// to the next.
void copy_rows(void* to, std::size_t to_stride, const void* from, std::size_t from_stride,
               std::size_t row_bytes, int rows);

inline constexpr std::int16_t narrow_nodata = std::numeric_limits<std::int16_t>::min();

/// Converts 16-bit integers in pinned memory to floats on the GPU. narrow_nodata becomes nodata.
void copy_widened(float* to, std::span<const std::int16_t> from);

void clear(void* memory, std::size_t bytes);

}  // namespace terracast::cuda
