// Reduce, scan, compact and sort on the CPU, in the caller's oneTBB arena. No result depends on the
// number of threads. parallel.cuh has their counterparts for use inside CUDA kernels.
#pragma once

#include <tbb/parallel_for.h>
#include <tbb/parallel_scan.h>
#include <tbb/parallel_sort.h>

#include <concepts>
#include <functional>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "kernels/core/grid.hpp"

namespace terracast::parallel {

/// Calls `use(index)` for `count` indices in parallel, for work of a few operations each.
template <class Use>
void for_each_index(std::size_t count, const Use& use) {
    constexpr std::size_t grain = 1 << 14;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain), [&](auto range) {
        for (std::size_t index = range.begin(); index < range.end(); ++index) use(index);
    });
}

/// Computes `map(index)` for `count` indices in parallel, and folds the values into `total` in the
/// order of the indices, so floating-point sums keep their bits. All values are held at once: map
/// rows, not cells.
template <class T, class Map, class Combine = std::plus<>>
T reduce(int count, T total, const Map& map, const Combine& combine = {}) {
    struct Slot {  // A plain vector<bool> could not be written by several threads.
        std::invoke_result_t<Map, int> value;
    };
    std::vector<Slot> slots(count);
    tbb::parallel_for(0, count, [&](int index) { slots[index].value = map(index); });
    for (const Slot& slot : slots) total = combine(std::move(total), slot.value);
    return total;
}

/// Replaces each value with the sum of those before it, and returns the sum of all.
template <std::integral T>
T exclusive_scan(std::span<T> values) {
    const auto scan = [&](tbb::blocked_range<std::size_t> range, T sum, bool is_final) {
        for (T& value : values.subspan(range.begin(), range.size())) {
            const T own = value;
            if (is_final) value = sum;
            sum += own;
        }
        return sum;
    };
    constexpr std::size_t grain = 4096;
    return tbb::parallel_scan(tbb::blocked_range<std::size_t>(0, values.size(), grain), T{0}, scan,
                              std::plus<T>());
}

/// Returns, in ascending order, the indices below `count` for which `keep` is true. It calls `keep`
/// twice for each.
template <class Keep>
std::vector<int> compact(int count, const Keep& keep) {
    constexpr int chunk = 1 << 14;
    std::vector<int> starts(divide_up(count, chunk));
    const auto for_each_kept = [&](const auto& use) {
        tbb::parallel_for(0, static_cast<int>(starts.size()), [&](int part) {
            const int end = part * chunk + std::min(chunk, count - part * chunk);
            int place = starts[part];
            for (int index = part * chunk; index < end; ++index) {
                if (keep(index)) use(place++, index);
            }
            starts[part] = place;
        });
    };
    for_each_kept([](int /*place*/, int /*index*/) {});
    std::vector<int> kept(exclusive_scan(std::span(starts)));
    for_each_kept([&](int place, int index) { kept[place] = index; });
    return kept;
}

/// Returns the indices below `count`, sorted by `key`. Those with equal keys keep their order.
template <class Key>
std::vector<std::size_t> sorted_indices(std::size_t count, const Key& key) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    tbb::parallel_sort(order, [&](std::size_t a, std::size_t b) {
        return std::pair(key(a), a) < std::pair(key(b), b);
    });
    return order;
}

/// Returns a copy of `values`, sorted by `key`. Those with equal keys keep their order.
template <class T, class Key>
std::vector<T> sorted(std::span<const T> values, const Key& key) {
    const auto key_at = [&](std::size_t index) { return std::invoke(key, values[index]); };
    std::vector<T> copy;
    copy.reserve(values.size());
    for (const std::size_t index : sorted_indices(values.size(), key_at)) {
        copy.push_back(values[index]);
    }
    return copy;
}

}  // namespace terracast::parallel
