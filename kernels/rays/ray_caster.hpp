// Prepares a DEM on one device, for casting rays from many of its cells.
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

/// A unit vector in a cell's local east, north and up axes.
struct Direction {
    float east = 0;
    float north = 0;
    float up = 1;

    static Direction towards(double azimuth, double elevation);
};

/// The ray directions of one pass.
struct Fan {
    int count = 0;
    std::array<Direction, rays_per_pass> directions;

    /// Returns up to `most` azimuths, starting at index `first`, out of `directions` that are
    /// evenly spaced from north.
    static Fan of(int first, int most, int directions);
};

/// The inputs of a RayCaster: the DEM, its geometry on the globe, the targets and the ray settings.
struct RaySetup {
    GridView<const float> heights;
    SiteLattice sites;      ///< Covers `targets`, with a node beyond each of them.
    BendLattice bends;      ///< Covers `targets` in the same way. Null if the rays are straight.
    Projection projection;  ///< Needed only if a ray may be longer than Bend::longest_metres.
    Window targets;         ///< The cells of `heights` that the results cover.
    /// Optional single points within `targets`, from listed(). If set, only they are computed, and
    /// the results have one row.
    GridView<const float> listed;
    float max_distance = infinity;
    /// The length of curved rays: `max_distance`, or the distance across the DEM if
    /// that is shorter.
    float longest_ray = 0;
    /// Ground at the distance d is lowered by `curvature` d^2 / 2R. It is 1 minus the refraction
    /// coefficient, or 0 for a flat Earth.
    float curvature = 0;
    float receiver_height = 0;

    constexpr Window results() const {
        return listed ? Window{0, 0, listed.cols, 1} : Window{0, 0, targets.cols, targets.rows};
    }
};

/// A point's displacement from its cell's centre.
struct Shift {
    GridOffset offset;
    float rise = 0;  ///< Metres by which the ground at the point lies above that at the centre.
};

/// Packs points for RaySetup::listed. They are the cells' centres, unless `shifts` has one
/// for each cell.
Grid<float> listed(std::span<const Cell> cells, std::span<const Shift> shifts = {});

/// What the ray kernels read: the RaySetup and its max pyramid, with every grid on the device.
struct RayScene {
    RaySetup setup;
    Terrain terrain;
    float highest = infinity;  ///< An upper bound on the ground's height.
};

class RayCaster {
public:
    /// The grids of `setup`, and `progress`, must outlive the RayCaster.
    RayCaster(const RaySetup& setup, Device device, Progress& progress);

    Device device() const { return device_; }
    const RayScene& scene() const { return scene_; }
    Window results() const { return scene_.setup.results(); }

    /// Returns the seconds spent in kernels so far, excluding transfers to and from the GPU.
    double seconds() const { return seconds_; }

    /// Runs the task for every target, each of which casts `rays` rays and advances the
    /// progress by `units`.
    template <class Task>
    void run(const Task& task, int rays, int units) {
        const GridView<const float> heights = scene_.setup.heights;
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
