// Finds the windows that pass a detector in one tile of an image, at each rotation.
#pragma once

#include "engine/tools/detection/imagery.hpp"
#include "kernels/detection/boxes.hpp"
#include "kernels/detection/scan.hpp"

namespace terracast::detection {

inline constexpr double usual_scale_step = 1.15;
inline constexpr double usual_overlap = 0.15;

/// A tile's pixels with their halo, ready for any number of scans.
class Tile {
public:
    /// `most_scale` is the greatest by which the cascade averages.
    Tile(Window cells, Pixels pixels, double most_scale);

    Window cells() const { return cells_; }
    const Pyramid& pyramid() const { return pyramid_; }

    /// False if the box has over 0.5% of nodata, or leaves the pixels that are held by more than
    /// its rounding.
    bool is_whole(const Box& box) const;

private:
    Window cells_;
    Grid<int> voids_before_;  ///< An integral image
    Pyramid pyramid_;
};

/// The upright box around a turned one.
Box bounds_of(const Object& object);

struct Sweep {
    std::vector<Level> levels;
    std::vector<double> rotations{0};  ///< Degrees clockwise
    bool skips = false;
    std::size_t most_windows = Search{}.most_hits;

    int halo_for(const Cascade& cascade) const;
    double most_scale_for(const Cascade& cascade) const {
        return cascade.averages() && !levels.empty() ? levels.back().scale : 1;
    }
    bool turns() const { return rotations != std::vector{0.0}; }
};

struct Found {
    std::vector<Object> windows;  ///< Over Sweep::most_windows, they are not all.
    std::int64_t scanned = 0;
    std::int64_t dull = 0;
};

/// Returns the windows whose centres lie in the tile. It advances the progress by the tile's cells
/// for each rotation.
Found search(const Cascade& cascade, const Sweep& sweep, const Tile& tile, Device device,
             Progress& progress);

/// Merges windows into objects, which are smaller by the detector's margin.
std::vector<Object> objects_of(std::vector<Object> windows, const Detector& detector,
                               double overlap, Progress& progress);

}  // namespace terracast::detection
