#pragma once

#include <string>
#include <utility>
#include <vector>

namespace terracast {

/// Where a result goes: a raster, a table, a layer, a plot or a page.
struct Destination {
    std::string path;        ///< Its extension gives the format.
    bool in_memory = false;  ///< Comes back in the summary, and no file is written.

    explicit operator bool() const { return in_memory || !path.empty(); }
};

namespace io {
using Metadata = std::vector<std::pair<std::string, std::string>>;
}

}  // namespace terracast
