#include <hwy/aligned_allocator.h>
#include <tbb/parallel_for.h>

#include <array>
#include <optional>

#include "kernels/visibility/passes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/visibility/r2/cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/visibility/accumulators-inl.hpp"
#include "kernels/visibility/r2/r2-inl.hpp"
#include "kernels/visibility/r2/tile.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {
namespace {

/// One row of an R2Tile. The lanes' lines are less than a cell apart, so one load and a shuffle
/// replace a gather.
struct TileRow {
    const float* first_cell;
    int first_offset;

    HWY_INLINE Float operator()(Int offset, int shift) const {
        const int lowest = hn::GetLane(offset.v);
        // A lane that has no line may have any offset, and Highway wants every index in range.
        const Int lane = hn::And((offset - lowest).v, Int{lane_count - 1}.v);
        return picked(load(first_cell + (lowest - first_offset + shift)), lane);
    }
};

/// The targets across one step, as contiguous arrays with room to load a vector at their end.
struct StepTargets {
    Octant octant;
    int step;
    Span offsets;
    const float* grounds;
    const float* surfaces;
    float* heights;  ///< Required heights, before the view limits are applied.

    HWY_INLINE Int offsets_from(int index) const { return counting_from(offsets.first + index); }

    HWY_INLINE Float heights_in_view(const Scene& scene, int index) const {
        return if_in_view<true>(scene, cell_in_octant(scene, octant, step, offsets_from(index)),
                                load(grounds + index), load(surfaces + index),
                                load(heights + index));
    }
};

class IntoGrids {
public:
    IntoGrids(const Scene& scene, const ViewshedGrids& grids) : scene_(scene), grids_(grids) {}

    void take(const StepTargets targets) {
        const Scene scene = scene_;  // A copy cannot alias the stores below.
        for (int i = 0; i < targets.offsets.size(); i += lane_count) {
            const Float height = targets.heights_in_view(scene, i);
            store(height, targets.heights + i);
            store_first(lane_count, verdict_on(scene, height), verdicts_.data() + i);
        }

        const Cell observer = scene.targets.local(scene.observer);
        scatter(verdicts_.data(), {grids_.verdicts, observer, targets.octant}, targets.step,
                targets.offsets);
        if (grids_.required_height) {
            scatter(targets.heights, {grids_.required_height, observer, targets.octant},
                    targets.step, targets.offsets);
        }
    }

private:
    const Scene& scene_;
    const ViewshedGrids& grids_;
    std::array<std::uint8_t, R2Tile::width> verdicts_{};
};

struct AccumulatorSink {
    VisibilityAccumulator<true> accumulator;
    const Scene& scene;
    bool wants_hidden;

    void take(const StepTargets targets) {
        for (int i = 0; i < targets.offsets.size(); i += lane_count) {
            if (!wants_hidden && !any(load(targets.heights + i) <= seen_up_to(scene))) continue;
            const Int offsets = targets.offsets_from(i);
            accumulator.take(
                cell_in_octant(scene, targets.octant, targets.step, offsets),
                select(offsets < targets.offsets.end, targets.heights_in_view(scene, i), nodata));
        }
    }
};

/// Sweeps one bundle tile by tile, and passes each step's StepTargets to the Sink.
template <class Sink>
class BundleSweep {
public:
    BundleSweep(const Scene& scene, const Bundle& bundle, Sink& sink)
        : scene_(scene), bundle_(bundle), sink_(sink) {
        if (scene.screened()) ground_.emplace();
        for (int line = bundle.lines().first; line < bundle.lines().end; line += lane_count) {
            const RadialLine lanes(scene, bundle.octant(), counting_from(line));
            lines_.push_back(lanes);
        }
    }

    /// Sweeps the tile that starts at `first_step`. Returns the number of targets written.
    int sweep_tile(int first_step) {
        const Span offsets = bundle_.tile_offsets(first_step);
        const OctantView surface(scene_.surface, scene_, bundle_.octant());
        surface_.read(surface, first_step, offsets);
        if (ground_) {
            ground_->read({scene_.ground, scene_, bundle_.octant()}, first_step, offsets);
        }
        const R2Tile& ground = ground_ ? *ground_ : surface_;

        const int next_step = first_step + Bundle::tile_steps;
        const Span next_offsets = bundle_.tile_offsets(next_step);
        int written = 0;
        for (int row = 0; row < Bundle::tile_steps; ++row) {
            R2Tile::prefetch(surface, next_step, next_offsets, row);
            const int step = first_step + row;
            const TileRow ground_row{ground.row(row), offsets.first};
            const TileRow surface_row{surface_.row(row), offsets.first};
            if (step > 0 && scene_.screened()) cross<true>(step, surface_row, ground_row);
            if (step > 0 && !scene_.screened()) cross<false>(step, surface_row, ground_row);
            written += write_targets(step, surface_row, ground_row);
        }
        return written;
    }

private:
    /// Advances all lines to `step`, and packs the required heights of the cells that they
    /// own into `heights_`.
    template <bool screened>
    void cross(int step, TileRow surface, TileRow ground) {
        const Scene scene = scene_;  // A copy cannot alias the stores below.
        const Step steps = Step::number(step);
        float* next = heights_.data();
        for (RadialLine& line : lines_) {
            line.advance();
            const Float height = line.cross<screened>(scene, steps, surface, ground);
            const Mask owns_one = line.owns_inner(steps) || line.owns_outer(steps);
            next += hn::CompressStore(height.v, owns_one.m, floats, next);
        }
    }

    int write_targets(int step, TileRow surface, TileRow ground) {
        const Span targets = bundle_.targets_at(step);
        if (targets.size() <= 0) return 0;
        sink_.take({bundle_.octant(), step, targets,
                    ground.first_cell + (targets.first - ground.first_offset),
                    surface.first_cell + (targets.first - surface.first_offset),
                    heights_.data() + (targets.first - bundle_.first_owned(step))});
        return targets.size();
    }

    const Scene& scene_;
    Bundle bundle_;
    Sink& sink_;
    hwy::AlignedVector<RadialLine> lines_;
    R2Tile surface_;
    std::optional<R2Tile> ground_;
    std::array<float, R2Tile::width> heights_{};
};

template <class Sink>
void sweep_bundle(const Scene& scene, int index, Sink& sink, Progress& progress) {
    const Bundle bundle(scene, R2Tile::lines, index);
    if (bundle.ends_before(0)) return;
    BundleSweep sweep(scene, bundle, sink);
    for (int step = 0; !bundle.ends_before(step); step += Bundle::tile_steps) {
        progress.advance(sweep.sweep_tile(step));
    }
}

void r2_bundle(const Scene& scene, const ViewshedGrids& grids, int index, Progress& progress) {
    IntoGrids sink(scene, grids);
    sweep_bundle(scene, index, sink, progress);
}

void accumulate_bundle(const BatchedObserver& observer, const Accumulators& accumulators, int index,
                       Progress& progress) {
    AccumulatorSink sink{
        {observer, accumulators}, observer.scene, accumulators.required_height != nullptr};
    sweep_bundle(observer.scene, index, sink, progress);
    sink.accumulator.finish();
}

}  // namespace
}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();

#if HWY_ONCE
namespace terracast::kernels {

HWY_EXPORT(r2_bundle);
HWY_EXPORT(accumulate_bundle);

void r2_on_cpu(const Scene& scene, const ViewshedGrids& grids, Progress& progress) {
    tbb::parallel_for(0, Bundle::count(scene, R2Tile::lines), [&](int index) {
        HWY_DYNAMIC_DISPATCH(r2_bundle)(scene, grids, index, progress);
    });
}

void r2_batch_on_cpu(const ObserverBatch& batch, const Accumulators& accumulators,
                     Progress& progress) {
    const auto bundles_of = [](const Scene& scene) { return Bundle::count(scene, R2Tile::lines); };
    const int each = batch.most(bundles_of);
    tbb::parallel_for(0, batch.size() * each, [&](int index) {
        const BatchedObserver& observer = batch.observers[index / each];
        if (index % each >= bundles_of(observer.scene)) return;
        HWY_DYNAMIC_DISPATCH(accumulate_bundle)(observer, accumulators, index % each, progress);
    });
}

}  // namespace terracast::kernels
#endif
