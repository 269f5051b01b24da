// The irradiation tool. docs/details/sunlight.md has the method.
#pragma once

#include "engine/tools/solar/options.hpp"

namespace terracast {

enum class Interval : std::uint8_t { total, month, day };

struct IrradiationOptions : LightMapOptions {
    double step = 3;  ///< Minutes.
    Interval interval = Interval::total;
    std::vector<double> clear_sky_index;  ///< Twelve values from January on, or none.

    RasterOutput sun_hours;
};

Declaration declare(IrradiationOptions& options);
TERRACAST_API Summary irradiation(IrradiationOptions options, const Feedback& feedback = {});

}  // namespace terracast
