#pragma once

#include <cstddef>

namespace terracast::io {

/// Returns the bytes of RAM available now, within any limit of the container or the process.
std::size_t free_memory();

}  // namespace terracast::io
