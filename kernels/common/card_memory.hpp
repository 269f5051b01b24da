// A card's memory, for code that is not compiled as CUDA. Every call waits for its end.
#pragma once

#include <cstddef>
#include <memory>

namespace terracast::cuda {

/// Makes it the card that this thread uses, and allocates there.
std::shared_ptr<void> allocate(int card, std::size_t bytes);

/// Either way between the host and the card.
void copy(void* to, const void* from, std::size_t bytes);

/// The rows of each side start its stride of bytes apart.
void copy_rows(void* to, std::size_t to_stride, const void* from, std::size_t from_stride,
               std::size_t row_bytes, int rows);

void clear(void* memory, std::size_t bytes);

}  // namespace terracast::cuda
