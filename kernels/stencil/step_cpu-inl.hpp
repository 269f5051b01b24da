// Steps a stencil model on the CPU. Threads share the awake tiles, and each takes a tile through
// all stages while its patch is in the cache.
#if defined(TERRACAST_STENCIL_STEP_CPU_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_STENCIL_STEP_CPU_INL
#undef TERRACAST_STENCIL_STEP_CPU_INL
#else
#define TERRACAST_STENCIL_STEP_CPU_INL
#endif

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <cstring>

#include "kernels/stencil/patch-inl.hpp"
#include "kernels/stencil/pool.hpp"
#include "kernels/stencil/tile_report.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

template <class Real>
HWY_INLINE void gather_patch(const stencil::Pool<Real>& pool, stencil::TileOfRun of, int step,
                             Real* work) {
    using namespace stencil;
    std::array<const Real*, 9> around{};
    for (int index = 0; const Real*& first : around) {
        first = pool.plane(pool.slot_of(of.neighbour(index++)), pool.planes.of_step(step));
    }
    for (int plane = 0; plane < pool.planes.stepped; ++plane) {
        for (int row = side - halo; row < 2 * side + halo; ++row) {
            const Real* const* const three = &around[row / side * 3];
            const int first = plane * tile_cells + row % side * side;
            Real* const to = work + plane * patch_stride + (row - side + halo) * patch_side;
            std::memcpy(to, three[0] + first + side - halo, sizeof(Real) * halo);
            std::memcpy(to + halo, three[1] + first, sizeof(Real) * side);
            std::memcpy(to + halo + side, three[2] + first, sizeof(Real) * halo);
        }
    }
}

template <int Number, class Step, class Real>
HWY_INLINE void apply_stages(const Step& step, Patch<Real> patch) {
    if constexpr (Number < Step::stages.size()) {
        constexpr Span cells = Step::stages[Number];
        constexpr int lanes = sizeof(typename Patch<Real>::Lanes) / sizeof(Real);
        for (patch.at = cells.first; patch.at < cells.end; patch.at += lanes) {
            apply(Stage<Number>{}, step, patch);
        }
        apply_stages<Number + 1>(step, patch);
    }
}

template <class Model, class Real = Model::Real>
stencil::TileReport step_tile(const stencil::Pool<Real>& pool, const Model& model,
                              stencil::TileOfRun of, Real* work) {
    using namespace stencil;
    const Clock& clock = pool.clocks[of.run];
    gather_patch(pool, of, clock.step, work);
    const int slot = pool.slot_of(of);
    Patch<Real> patch{pool.ground_of(of.tile),
                      work,
                      pool.plane(slot, pool.planes.of_step(clock.step + 1)),
                      pool.plane(slot, pool.planes.first_kept()),
                      0,
                      0};
    const auto step = model.step_at(clock);
    apply_stages<0>(step, patch);
    constexpr int lanes = sizeof(typename Patch<Real>::Lanes) / sizeof(Real);
    for (patch.cell = 0; patch.cell < tile_cells; patch.cell += lanes) {
        patch.at = in_patch(patch.cell);
        finish(step, patch);
    }

    Columns<Model> columns{};
    HWY_UNROLL(8)
    for (int line = 0; line < Columns<Model>::lines; ++line) {
        for (int col = 0; col < side; ++col) columns.fill(work, line, col);
    }
    TileReport report{columns.totals(work, of.tile)};
    for (int index = 0; index < 9; ++index) report.wakes |= columns.wakes(index) ? 1U << index : 0;
    return report;
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();

#if HWY_ONCE
namespace terracast::kernels::stencil {

template <class Real>
void take_report(const Pool<Real>& pool, TileOfRun of, const TileReport& report) {
    Counters& counters = *pool.counters;
    const int next = counters.step + 1;
    pool.totals[of.run].include(report.totals);
    for (int index = 0; index < 9; ++index) {
        const TileOfRun woken = of.neighbour(index);
        if ((report.wakes >> index & 1) == 0 || !pool.tiles.contains(woken.tile)) continue;
        if (std::exchange(pool.listed[pool.index_of(woken)], next + 1) > next) continue;
        pool.lists[next % 2][counters.awake[next % 2]++] = woken;
        if (int& slot = pool.slots[pool.index_of(woken)]; slot == 0) {
            slot = counters.slots++;
            if (pool.lacks_ground_around(woken)) counters.lacks_ground = 1;
        }
    }
}

template <class Model>
void step_on_cpu(const Pool<typename Model::Real>& pool, const void* models, const Leg& leg,
                 Progress& progress) {
    using Real = Model::Real;
    const std::span runs(static_cast<const Model*>(models), pool.runs);
    Counters& counters = *pool.counters;
    tbb::enumerable_thread_specific<std::vector<Real>> patches(Model::planes.working *
                                                               patch_stride);
    std::vector<TileReport> reports;
    const auto sweep = [&](std::span<const TileOfRun> awake) {
        reports.assign(awake.size(), {});
        tbb::parallel_for(
            tbb::blocked_range<std::size_t>(0, awake.size(), 4), [&](const auto& some) {
                Real* const work = patches.local().data();
                for (std::size_t index = some.begin(); index < some.end(); ++index) {
                    const TileOfRun of = awake[index];
                    if (!pool.is_computed(of)) continue;
                    HWY_EXPORT_T(step_tile_table, step_tile<Model>);
                    reports[index] =
                        HWY_DYNAMIC_DISPATCH_T(step_tile_table)(pool, runs[of.run], of, work);
                }
            });
        for (std::size_t index = 0; index < awake.size(); ++index) {
            take_report(pool, awake[index], reports[index]);
        }
    };

    for (int steps = 0, tiles = 0;;) {
        const int awake = counters.awake[counters.step % 2];
        if (leg.sweeps) {
            for (int probe = 0; probe < std::ssize(pool.probes); ++probe) {
                pool.sample(probe, counters.step, steps);
            }
            sweep({pool.lists[counters.step % 2], static_cast<std::size_t>(awake)});
            counters.awake[counters.step++ % 2] = 0;
        }
        for (int run = 0; leg.concludes && run < pool.runs; ++run) {
            pool.conclude(runs[run], run, leg.until);
        }
        progress.poll();
        tiles += awake;
        ++steps;
        if (awake == 0 || pool.ends_leg(leg, steps, tiles)) return;
    }
}

}  // namespace terracast::kernels::stencil
#endif
#endif
