// Sorting networks, which sort with the same comparisons whatever the values, and so suit SIMD.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace terracast::kernels {

/// It leaves the lesser of two values in the first place, and the greater in the second.
using Comparator = std::pair<std::uint16_t, std::uint16_t>;

/// Batcher's merge exchange (Knuth, The Art of Computer Programming 3, algorithm 5.2.2 M).
constexpr std::vector<Comparator> sorting_network(int count) {
    std::vector<Comparator> network;
    const int half = static_cast<int>(std::bit_ceil(static_cast<unsigned>(count))) / 2;
    for (int p = half; p > 0; p /= 2) {
        for (int q = half, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p) {
            for (int i = 0; i + d < count; ++i) {
                if ((i & p) == r) network.emplace_back(i, i + d);
            }
        }
    }
    return network;
}

/// The same, as a constant.
template <int Count>
inline constexpr auto fixed_network = [] {
    std::array<Comparator, sorting_network(Count).size()> network{};
    std::ranges::copy(sorting_network(Count), network.begin());
    return network;
}();

}  // namespace terracast::kernels
