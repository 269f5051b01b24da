// Flocks on the CPU. A vector holds birds that are near each other, and tests each candidate
// against all.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/flock/cpu.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <tbb/task_arena.h>

#include "kernels/core/parallel.hpp"
#include "kernels/flock/advance-inl.hpp"
#include "kernels/flock/steering-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {
namespace {

using flock::StepTask;
using Lanes = std::array<int, lane_count>;

template <int room>
void fly_together(const StepTask& task, Lanes birds, int count, flock::Tally& tally) {
    std::fill(birds.begin() + count, birds.end(), birds.front());
    const Steering steering = steering_of<room>(task, load(birds.data()));
    std::array<std::array<float, lane_count>, 4> parts{};
    store(steering.sum.x, parts[0].data());
    store(steering.sum.y, parts[1].data());
    store(steering.sum.z, parts[2].data());
    store(steering.reach, parts[3].data());
    for (int lane = 0; lane < count; ++lane) {
        advance(task, birds[lane], {parts[0][lane], parts[1][lane], parts[2][lane]}, parts[3][lane],
                tally);
    }
}

void fly_birds(const StepTask& task, std::span<const std::pair<std::uint64_t, int>> order,
               bool has_few_neighbours, flock::Tally& tally) {
    const auto fly = has_few_neighbours ? fly_together<flock::few_neighbours>
                                        : fly_together<flock::most_neighbours>;
    Lanes birds{};
    int count = 0;
    Span group{};
    int near = 0;
    // Birds that are near each other lie far apart in memory, so all their misses are started at
    // once.
    for (const auto& [key, bird] : order) {
        hwy::Prefetch(&task.birds[bird]);
        hwy::Prefetch(&task.next[bird]);
        hwy::Prefetch(&task.courses[bird]);
        hwy::Prefetch(&task.courses[bird].goal);
    }
    for (const auto& [key, bird] : order) {
        if (task.birds[bird].is_flying == 0) continue;
        const auto [x, y, z] = task.birds[bird].place - task.birds[birds.front()].place;
        if (count == lane_count ||
            (count > 0 &&
             (!group.contains(bird) || std::max({std::abs(x), std::abs(y), std::abs(z)}) > near))) {
            fly(task, birds, std::exchange(count, 0), tally);
        }
        if (count == 0) {
            group = task.birds_of(task.group_of(bird));
            near = 4 << task.traits[task.group_of(bird).species].shift;
        }
        birds[count++] = bird;
    }
    if (count > 0) fly(task, birds, count, tally);
}

}  // namespace
}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();

#if HWY_ONCE
namespace terracast::kernels {

namespace {

/// Puts two zeros after each of the lowest 14 bits.
std::uint64_t spread(int value) {
    std::uint64_t bits = value & 0x3FFF;
    bits = (bits | bits << 16) & 0x001F'0000'FF00'00FF;
    bits = (bits | bits << 8) & 0x100F'00F0'0F00'F00F;
    bits = (bits | bits << 4) & 0x10C3'0C30'C30C'30C3;
    return (bits | bits << 2) & 0x1249'2492'4924'9249;
}

/// Sorts the birds by group, and then along the Morton curve.
void sort_by_place(const flock::StepTask& task, std::vector<std::pair<std::uint64_t, int>>& order) {
    std::erase_if(order, [&](const auto& each) { return task.birds[each.second].is_flying == 0; });
    parallel::for_each_index(order.size(), [&](std::size_t index) {
        auto& [key, bird] = order[index];
        const flock::StepTask::Group group = task.group_of(bird);
        const int shift = task.traits[group.species].shift - 1;
        const auto [x, y, z] = task.birds[bird].place;
        key = static_cast<std::uint64_t>(task.index_of(group)) << 42 | spread(z >> shift) << 2 |
              spread(y >> shift) << 1 | spread(x >> shift);
    });
    tbb::parallel_sort(order);
}

}  // namespace

HWY_EXPORT(fly_birds);

void flock::step_on_cpu(const StepTask& task, bool has_few_neighbours, CpuWork& work,
                        Progress& progress) {
    for (auto bird = static_cast<int>(work.slots.size()); bird < task.bird_count; ++bird) {
        work.order.emplace_back(0, bird);
    }
    work.slots.resize(task.bird_count);
    parallel::for_each_index(work.slots.size(), [&](std::size_t bird) {
        work.slots[bird] = task.slot_for(static_cast<int>(bird));
    });
    task.hash.sort(
        work.slots, {task.starts, task.hash.slots() + std::size_t{1}},
        [&](int place, int bird) { task.entries[place] = {task.birds[bird].place, bird}; });
    constexpr int steps_between_sorts = 8;
    if (task.step % steps_between_sorts == 1) sort_by_place(task, work.order);
    tbb::parallel_for(
        tbb::blocked_range<std::size_t>(0, work.order.size(), 256),
        [&](auto range) {
            Tally& tally =
                task.tallies[tbb::this_task_arena::current_thread_index() % tally_copies];
            HWY_DYNAMIC_DISPATCH(fly_birds)(
                task, std::span(work.order).subspan(range.begin(), range.size()),
                has_few_neighbours, tally);
            progress.poll();
        },
        tbb::simple_partitioner());
}

}  // namespace terracast::kernels
#endif
