// A DEM made ready on one device, for looking out from many of its cells.
//
// Lengths are ground metres. The caller validates: nothing is checked here.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/core/fill.hpp"
#include "kernels/core/stopwatch.hpp"
#include "kernels/rays/bend.hpp"
#include "kernels/rays/max_pyramid.hpp"
#include "kernels/rays/projection.hpp"
#include "kernels/rays/sites.hpp"

namespace terracast::kernels {

/// The most directions or times that a cell takes in one launch. Sums are added up in such groups,
/// so it must not depend on the device or the grid.
inline constexpr int rays_per_pass = 96;

/// A unit vector, towards a cell's east and north and up.
struct Direction {
    float east = 0;
    float north = 0;
    float up = 1;

    static Direction towards(double azimuth, double elevation);
};

/// One pass's share of the azimuths.
struct Fan {
    int count = 0;
    std::array<Direction, rays_per_pass> directions;

    /// Up to `most` from the `first` on, of `directions` that are evenly spaced from north.
    static Fan of(int first, int most, int directions);
};

struct Land {
    GridView<const float> heights;
    SiteLattice sites;      ///< It covers `targets`, and has a node beyond each of them.
    BendLattice bends;      ///< Likewise, unless the rays are straight.
    Projection projection;  ///< Only if a ray may be longer than its bend allows.
    Window targets;         ///< The cells of `heights` that the results cover.
    /// Or else single places among the targets, from listed(). The results then have one row.
    GridView<const float> listed;
    float max_distance = infinity;
    /// For rays that bend: `max_distance`, or the way across the whole DEM if that is shorter.
    float longest_ray = 0;
    /// Ground at the distance d is lowered by this times d^2 / 2R: 1 less the refraction, or 0.
    float curvature = 0;
    float receiver_height = 0;

    constexpr Window results() const {
        return listed ? Window{0, 0, listed.cols, 1} : Window{0, 0, targets.cols, targets.rows};
    }
};

/// A place beside a cell's centre.
struct Shift {
    GridOffset offset;
    float rise = 0;  ///< Of the ground there above the centre's.
};

/// In the form of Land::listed: the centres of the cells, unless there is a shift for each.
Grid<float> listed(std::span<const Cell> cells, std::span<const Shift> shifts = {});

/// The land as the formulas get it, with every grid on the device.
struct RayScene {
    Land land;
    Terrain terrain;
    float highest = infinity;  ///< No ground is above it.
};

class RayCaster {
public:
    /// The land's grids and `progress` must outlive it.
    RayCaster(const Land& land, Device device, Progress& progress);

    Device device() const { return device_; }
    const RayScene& scene() const { return scene_; }
    Window results() const { return scene_.land.results(); }

    /// Spent in kernels so far, without the copies to and from a GPU.
    double seconds() const { return seconds_; }

    /// Answers the task for every target, with that many rays from each. Each target advances the
    /// progress by `units`.
    template <class Task>
    void run(const Task& task, int rays, int units) {
        const GridView<const float> heights = scene_.land.heights;
        const Fill fill{results(), 1 + std::int64_t{rays} * std::max(heights.cols, heights.rows),
                        units};
        const Stopwatch kernels;
        fill_on(device_, task, fill, *progress_);
        seconds_ += kernels.seconds();
    }

private:
    Device device_;
    Progress* progress_;
    Mirror<const float> heights_;
    Mirror<const SiteNode> nodes_;
    Mirror<const Bend> bends_;
    MirroredProjection projection_;
    Mirror<const float> listed_;
    MaxPyramid pyramid_;
    RayScene scene_;
    double seconds_ = 0;
};

}  // namespace terracast::kernels
