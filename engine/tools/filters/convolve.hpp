// The convolve tool. docs/filters.md has the method.
#pragma once

#include "engine/catalogue/tool.hpp"
#include "engine/tools/filters/options.hpp"
#include "kernels/core/edges.hpp"

namespace terracast {

enum class FilterDataType : std::uint8_t { float32, uint8, int16, uint16, int32 };

struct ConvolveOptions : ImageOptions {
    std::string kernel = "gaussian";  ///< A name, or a matrix such as "1,2,1;2,4,2;1,2,1".
    double sigma = 1;                 ///< In cells
    std::optional<double> sigma_metres;
    bool normalise = true;
    int passes = 1;
    Edge edge = Edge::shrink;
    Holes holes = Holes::ignore;
    FilterDataType data_type = FilterDataType::float32;
    RasterOutput output;
    RasterOutput gradient_x;
    RasterOutput gradient_y;
};

Declaration declare(ConvolveOptions& options);
TERRACAST_API Summary convolve(ConvolveOptions options, const Feedback& feedback = {});

}  // namespace terracast
