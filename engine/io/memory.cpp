#include "engine/io/memory.hpp"

#include <cpl_vsi.h>

namespace terracast::io {

std::size_t usable_memory() { return static_cast<std::size_t>(CPLGetUsablePhysicalRAM()); }

}  // namespace terracast::io
