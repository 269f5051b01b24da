#pragma once

#include <cstddef>

namespace terracast::io {

/// The bytes of memory that this process may have, within its container's and its shell's limits.
std::size_t usable_memory();

}  // namespace terracast::io
