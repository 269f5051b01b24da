#pragma once

#include <string>

namespace terracast::io {

/// True if this process can reach `source`, and its GDAL has a driver for it.
bool is_recognised(const std::string& source);

}  // namespace terracast::io
