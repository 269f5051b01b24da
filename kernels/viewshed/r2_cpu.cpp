#include <hwy/aligned_allocator.h>
#include <tbb/parallel_for.h>

#include <array>

#include "kernels/viewshed/cpu.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/viewshed/r2_cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/viewshed/r2-inl.hpp"
#include "kernels/viewshed/r2_tile.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {
namespace {

/// The lanes' lines are less than a cell apart, so one load and a shuffle do for a gather.
struct TileRow {
    const float* first_cell;
    int first_offset;

    HWY_INLINE Float operator()(Int offset, int shift) const {
        const int lowest = hn::GetLane(offset.v);
        return hn::TableLookupLanes(load(first_cell + (lowest - first_offset + shift)).v,
                                    hn::IndicesFromVec(floats, (offset - lowest).v));
    }
};

class BundleSweep {
public:
    BundleSweep(const Scene& scene, const ViewshedGrids& grids, const Bundle& bundle)
        : scene_(scene), grids_(grids), bundle_(bundle) {
        for (int line = bundle.lines().first; line < bundle.lines().end; line += lane_count) {
            const RadialLine lanes(scene, bundle.octant(), counting_from(line));
            lines_.push_back(lanes);
        }
    }

    /// Gives the number of targets that it wrote.
    int sweep_tile(int first_step) {
        const Span offsets = bundle_.tile_offsets(first_step);
        surface_.read({scene_.surface, scene_.observer, bundle_.octant()}, first_step, offsets);
        if (scene_.screened()) {
            ground_.read({scene_.ground, scene_.observer, bundle_.octant()}, first_step, offsets);
        }
        const R2Tile& ground = scene_.screened() ? ground_ : surface_;

        int written = 0;
        for (int row = 0; row < Bundle::tile_steps; ++row) {
            const int step = first_step + row;
            const TileRow ground_row{ground.row(row), offsets.first};
            const TileRow surface_row{surface_.row(row), offsets.first};
            if (step > 0 && scene_.screened()) cross<true>(step, surface_row, ground_row);
            if (step > 0 && !scene_.screened()) cross<false>(step, surface_row, ground_row);
            written += write_targets(step, ground_row);
        }
        return written;
    }

private:
    /// Leaves the heights of the cells that the lines own, side by side, in `heights_`.
    template <bool screened>
    void cross(int step, TileRow surface, TileRow ground) {
        const Scene scene = scene_;  // A copy cannot alias the stores below.
        const auto steps = static_cast<float>(step);
        float* next = heights_.data();
        for (RadialLine& line : lines_) {
            line.advance();
            const Float height = line.cross<screened>(scene, steps, surface, ground);
            next += hn::CompressStore(height.v, line.owns_nearest(steps).m, floats, next);
        }
    }

    int write_targets(int step, TileRow ground) {
        const Scene scene = scene_;
        const Octant octant = bundle_.octant();
        const Span targets = bundle_.targets_at(step);
        if (targets.size() <= 0) return 0;

        float* const heights = heights_.data() + (targets.first - bundle_.first_owned(step));
        const float* const grounds = ground.first_cell + (targets.first - ground.first_offset);
        for (int i = 0; i < targets.size(); i += lane_count) {
            const Cells cells = cells_from_observer(octant, step, counting_from(targets.first + i));
            const Float height = if_in_view(scene, cells, load(grounds + i), load(heights + i));
            store(height, heights + i);
            store_first(lane_count, verdict_on(scene, height), verdicts_.data() + i);
        }

        const Cell observer = scene.targets.local(scene.observer);
        scatter(verdicts_.data(), {grids_.verdicts, observer, octant}, step, targets);
        if (grids_.required_height) {
            scatter(heights, {grids_.required_height, observer, octant}, step, targets);
        }
        return targets.size();
    }

    const Scene& scene_;
    const ViewshedGrids& grids_;
    Bundle bundle_;
    hwy::AlignedVector<RadialLine> lines_;
    R2Tile surface_;
    R2Tile ground_;
    std::array<float, R2Tile::width> heights_{};
    std::array<std::uint8_t, R2Tile::width> verdicts_{};
};

void r2_bundle(const Scene& scene, const ViewshedGrids& grids, int index, Progress& progress) {
    const Bundle bundle(scene, R2Tile::lines, index);
    if (bundle.ends_before(0)) return;
    BundleSweep sweep(scene, grids, bundle);
    for (int step = 0; !bundle.ends_before(step); step += Bundle::tile_steps) {
        progress.advance(sweep.sweep_tile(step));
    }
}

}  // namespace
}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();

#if HWY_ONCE
namespace terracast::kernels {

HWY_EXPORT(r2_bundle);

void r2_on_cpu(const Scene& scene, const ViewshedGrids& grids, Progress& progress) {
    tbb::parallel_for(0, Bundle::count(scene, R2Tile::lines), [&](int index) {
        HWY_DYNAMIC_DISPATCH(r2_bundle)(scene, grids, index, progress);
    });
}

}  // namespace terracast::kernels
#endif
