#pragma once

#include <cstddef>

namespace terracast::io {

/// The bytes that could be had now, within any limit of the container or the process.
std::size_t free_memory();

}  // namespace terracast::io
