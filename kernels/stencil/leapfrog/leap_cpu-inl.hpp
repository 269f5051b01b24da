// Steps a leapfrog model on the CPU. Memory traffic is the limit, so many stages go down the grid
// together as a wavefront, each a band behind the last, while the cache holds their rows.
#if defined(TERRACAST_LEAPFROG_CPU_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_LEAPFROG_CPU_INL
#undef TERRACAST_LEAPFROG_CPU_INL
#else
#define TERRACAST_LEAPFROG_CPU_INL
#endif

#include <hwy/cache_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>

#include "kernels/stencil/leapfrog/nodes-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

template <bool Plain, int Number, class Model>
HWY_INLINE void leap_row(const leapfrog::Pool& pool, const Model& model, const leapfrog::Task& task,
                         int row, int step, int* fault) {
    HWY_UNROLL(1)
    for (int col = 0; col < leapfrog::tile_cols; col += lane_count) {
        const Nodes<Plain> nodes(pool, task, {col, row}, fault);
        commit(nodes, leap(Stage<Number>{}, model, nodes, step));
    }
}

/// The ground lies tile by tile, so the processor cannot foresee a walk along a row.
HWY_INLINE void prefetch(const leapfrog::Pool& pool, const leapfrog::Task& task, Span planes,
                         int row) {
    for (int plane = planes.first; plane < planes.end; ++plane) {
        const float* const cells =
            pool.ground + Nodes<true>::place_in(task.ground + plane, task, {0, row});
        hwy::Prefetch(cells);
        hwy::Prefetch(cells + leapfrog::tile_cols / 2);
    }
}

/// The copies tell the compiler that no store changes them. Returns 1 for a fault.
template <int Number, class Model>
HWY_NOINLINE int leap_stage(const leapfrog::Pool pool, const Model model,
                            std::span<const leapfrog::Task> tasks, int step) {
    int fault = 0;
    const bool is_plain = model.is_plain();
    // The rows of so many tiles stay in the first cache for the rows below them.
    constexpr std::size_t together = 16;
    for (std::size_t first = 0; first < tasks.size(); first += together) {
        for (int row = 0; row < leapfrog::tile_rows; ++row) {
            for (std::size_t index = first; index < std::min(first + together, tasks.size());
                 ++index) {
                const leapfrog::Task task = tasks[index];
                if (step < task.first_step) continue;
                if (index + 2 < tasks.size()) {
                    prefetch(pool, tasks[index + 2], Model::usual_ground_of(Number), row);
                }
                if (is_plain && task.kind == leapfrog::plain) {
                    leap_row<true, Number>(pool, model, task, row, step, &fault);
                } else {
                    leap_row<false, Number>(pool, model, task, row, step, &fault);
                }
            }
        }
    }
    return fault;
}

template <class Model>
int leap_band(const leapfrog::Pool& pool, const Model& model, int band, int step, int stage) {
    const auto tasks =
        pool.tasks.subspan(pool.tasks_of_bands[band].first, pool.tasks_of_bands[band].size());
    if (tasks.empty()) return 0;
    const int fault = stage == 0 ? leap_stage<0>(pool, model, tasks, step)
                                 : leap_stage<1>(pool, model, tasks, step);
    if (pool.amounts != nullptr) {
        for (int source = tasks.front().sources.first; source < tasks.back().sources.end;
             ++source) {
            pool.inject(source, step, stage);
        }
    }
    for (int probe = pool.probes_of_bands[band].first; probe < pool.probes_of_bands[band].end;
         ++probe) {
        pool.sample(probe, step, stage);
    }
    return fault;
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();

#if HWY_ONCE
namespace terracast::kernels::leapfrog {

template <class Model>
void leap_on_cpu(const Pool& pool, const Model& model, Progress& progress) {
    // A thread takes a group of stages in order, whose bands fit in its own cache. Groups lie one
    // more band apart, and so can run at once. All of them fit in the shared cache.
    constexpr std::int64_t own_cache = 400'000;
    constexpr std::int64_t shared_cache = 8'000'000;
    const auto band_bytes = std::int64_t{sizeof(float)} * tile_rows * pool.stride * pool.planes;
    const int threads = tbb::this_task_arena::max_concurrency();
    const auto group = static_cast<int>(std::clamp<std::int64_t>(
        std::min<std::int64_t>(own_cache / band_bytes, pool.bands / (4 * threads)), 2, 8));
    const int groups = threads * static_cast<int>(std::clamp<std::int64_t>(
                                     shared_cache / (band_bytes * (group + 1) * threads), 1, 64));
    std::atomic<int> fault = 0;
    for (int first = 2 * pool.steps.first; first < 2 * pool.steps.end; first += group * groups) {
        const int stages = std::min(group * groups, 2 * pool.steps.end - first);
        const int last_group = (stages - 1) / group;
        for (int front = 0; front < pool.bands + stages + last_group; ++front) {
            const auto take = [&](int number) {
                for (int stage = number * group; stage < std::min(stages, (number + 1) * group);
                     ++stage) {
                    const int band = front - stage - number;
                    if (band < 0 || band >= pool.bands) continue;
                    HWY_EXPORT_T(leap_band_table, leap_band<Model>);
                    if (HWY_DYNAMIC_DISPATCH_T(leap_band_table)(
                            pool, model, band, (first + stage) / 2, (first + stage) % 2) != 0) {
                        fault = 1;
                    }
                }
            };
            const int entered = std::min(last_group, front / (group + 1)) + 1;
            const int left = std::clamp((front - pool.bands) / (group + 1), 0, entered);
            tbb::parallel_for(left, entered, take);
            progress.poll();
        }
    }
    *pool.fault |= fault;
}

}  // namespace terracast::kernels::leapfrog
#endif
#endif
