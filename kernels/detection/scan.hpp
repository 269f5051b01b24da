// Runs a cascade over an image at several scales. It finds the windows of OpenCV's
// detectMultiScale, and no result depends on the device, the threads or the parts of the image.
#pragma once

#include <cmath>

#include "kernels/core/device.hpp"
#include "kernels/core/progress.hpp"
#include "kernels/detection/cascade.hpp"
#include "kernels/detection/image.hpp"

namespace terracast::kernels::detection {

/// The image shrunk by a scale.
struct Level {
    float scale = 1;
    int step = 2;  ///< Its pixels from one window to the next: 1, 2, 4 or 8

    /// Returns a length of the level in the image's pixels. A tie goes to the even number.
    int grown(int length) const {
        return static_cast<int>(std::lrint(static_cast<float>(length) * scale));
    }
};

/// Returns the levels at the powers of `scale_step` whose windows fit in an image of a `size`, and
/// have a longer side from `least` to `most` pixels.
std::vector<Level> levels_for(Cell window, Cell size, double scale_step, double least, double most);

struct Search {
    std::span<const Level> levels;
    Window centres;      ///< Only the windows whose centres lie here are scanned.
    bool skips = false;  ///< As OpenCV does. Then `centres` must begin at the left edge.
    std::size_t most_hits = std::numeric_limits<int>::max() / 4;
};

/// The pixels beyond Search::centres that the image must hold.
int halo_of(Cell window, std::span<const Level> levels);

struct Hit {
    int level = 0;
    Window cells;     ///< In the image. Rounding can take it past the right or the lower edge.
    float score = 0;  ///< The sum of the last stage
};

struct Hits {
    std::vector<Hit> found;  ///< By level, row and column. Over `most_hits`, they are not all.
    std::int64_t windows = 0;
    std::int64_t dull = 0;  ///< The windows that have too little contrast for Haar features
};

/// Advances the progress by `units` in all.
Hits scan(const Cascade& cascade, const Pyramid& image, const Search& search, Device device,
          Progress& progress, std::int64_t units = 0);

}  // namespace terracast::kernels::detection
