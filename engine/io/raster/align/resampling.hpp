#pragma once

#include <cstdint>

namespace terracast {

enum class Resampling : std::uint8_t { nearest, bilinear, average, sum };

}  // namespace terracast
