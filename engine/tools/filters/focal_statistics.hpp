// The focal_statistics tool. docs/filters.md has the method.
#pragma once

#include "engine/catalogue/tool.hpp"
#include "engine/tools/filters/options.hpp"
#include "kernels/focal/focal.hpp"

namespace terracast {

enum class WindowShape : std::uint8_t { circle, square, annulus, wedge };

enum class FocalDataType : std::uint8_t { float32, float64, uint8, int16, uint16, int32 };

struct FocalStatisticsOptions : ImageOptions {
    std::vector<Statistic> statistics{Statistic::mean};
    WindowShape shape = WindowShape::circle;
    std::optional<double> radius;  ///< Ground metres.
    std::optional<double> radius_cells;
    std::optional<double> inner_radius;  ///< In the unit of the outer one.
    std::vector<double> azimuths;
    double percentile = 90;
    Edge edge = Edge::shrink;
    Holes holes = Holes::ignore;
    std::optional<FocalDataType> data_type;
    RasterOutput output;
};

Declaration declare(FocalStatisticsOptions& options);
TERRACAST_API Summary focal_statistics(FocalStatisticsOptions options,
                                       const Feedback& feedback = {});

}  // namespace terracast
