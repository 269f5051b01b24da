#include "engine/io/memory.hpp"

#include <cpl_vsi.h>

#include <algorithm>

#include "engine/system/system.hpp"

namespace terracast::io {

std::size_t free_memory() {
    const auto usable = static_cast<std::size_t>(CPLGetUsablePhysicalRAM());
    return std::min(usable, available_memory().value_or(usable));
}

}  // namespace terracast::io
