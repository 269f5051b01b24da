// Makes the channels of bytes that a cascade looks at, from an image's bands or from heights.
// Nodata becomes 0 in every channel.
#pragma once

#include "kernels/detection/image.hpp"

namespace terracast::kernels::detection {

/// The values that become 0 and 255.
struct Stretch {
    double low = 0;
    double high = 255;

    /// Nodata gives 0.
    std::uint8_t operator()(float value) const {
        const auto scaled = static_cast<float>((value - low) * (255 / (high - low)));
        return static_cast<std::uint8_t>(
            (static_cast<int>(2 * std::min(std::max(0.0F, scaled), 255.0F)) + 1) / 2);
    }
};

/// Fills the first channel of `image` with OpenCV's grey, from one band or from red, green and
/// blue. If it has four, the others get red - blue, green - red and the strength of grey's
/// gradient. The bands cover the image's part, and `voids` marks their nodata.
void fill_from_bands(std::span<const Grid<std::uint8_t>> bands, GridView<const std::uint8_t> voids,
                     Image& image);

/// What has no sun in it.
struct Relief {
    Grid<float> above_mean;  ///< The height above the mean of a square around the cell
    Grid<float> slope;       ///< As a tangent
};

/// Takes heights in metres, on square cells of `cell_size`. The square reaches `radius` cells.
Relief relief_of(GridView<const float> heights, int radius, double cell_size);

}  // namespace terracast::kernels::detection
