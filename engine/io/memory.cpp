#include "engine/io/memory.hpp"

#include <cpl_vsi.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace terracast::io {

std::size_t free_memory() {
    const auto usable = static_cast<std::size_t>(CPLGetUsablePhysicalRAM());
    // Only Linux reports what it could free from its caches, and only in this file.
    std::ifstream figures("/proc/meminfo");
    for (std::string word; figures >> word;) {
        if (std::size_t kibibytes = 0; word == "MemAvailable:" && figures >> kibibytes) {
            return std::min(usable, kibibytes * 1024);
        }
    }
    return usable;
}

}  // namespace terracast::io
