#pragma once

#include <cmath>

namespace terracast::waves {

/// Returns the greatest of 1, 2, 2.5, 4, 5 and 8 times a power of ten that is at most `value`.
inline double round_number_below(double value) {
    const double decade = std::pow(10, std::floor(std::log10(value) + 1e-9));
    for (const double factor : {8.0, 5.0, 4.0, 2.5, 2.0}) {
        if (factor * decade <= value * (1 + 1e-9)) return factor * decade;
    }
    return decade;
}

}  // namespace terracast::waves
