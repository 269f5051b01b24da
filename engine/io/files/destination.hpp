#pragma once

#include <string>
#include <utility>
#include <vector>

namespace terracast {

/// Where a result goes: a raster, a table, a layer, a plot or a page.
struct Destination {
    std::string path;        ///< The file's extension gives the format.
    bool in_memory = false;  ///< Returns the result in the summary, and writes no file.

    explicit operator bool() const { return in_memory || !path.empty(); }
};

namespace io {
using Metadata = std::vector<std::pair<std::string, std::string>>;
}

}  // namespace terracast
