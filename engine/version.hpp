#pragma once

#include <string_view>

#include "kernels/core/api.hpp"

namespace terracast {

/// Returns the version, such as "0.1.0".
TERRACAST_API std::string_view version();

}  // namespace terracast
