// Finds the neighbours of points, which are sorted by the cubic cells that they lie in.
//
// Space is unbounded, so cells share the slots of a table. The hash is linear: the cells of a row
// take successive slots, and their points are one range. Rows and layers lie irrational shares of
// the table apart, which spreads any compact cloud or sheet evenly. A slot may still hold far
// points, so the caller tests each one.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "kernels/core/span.hpp"

namespace terracast::kernels {

class SpatialHash {
public:
    SpatialHash() = default;

    /// Has two to four slots for each point, and at least 1,024.
    explicit SpatialHash(std::size_t points)
        : slots_(
              static_cast<std::uint32_t>(std::bit_ceil(std::max<std::size_t>(2 * points, 1024)))),
          per_row_(share(0.6180339887)),
          per_layer_(share(0.4142135624)),
          per_group_(share(0.7320508076)) {}

    constexpr int slots() const { return static_cast<int>(slots_); }

    /// Points of different groups, such as species, are searched apart.
    constexpr int slot_of(int x, int y, int z = 0, int group = 0) const {
        const auto bits = [](int value) { return static_cast<std::uint32_t>(value); };
        return static_cast<int>(
            (bits(x) + bits(y) * per_row_ + bits(z) * per_layer_ + bits(group) * per_group_) &
            (slots_ - 1));
    }

    /// The points of `count` cells in a row from `slot`, as two ranges, since the table wraps.
    /// `starts` has the first point of each slot, and then the number of points.
    struct Row {
        Span before_end;
        int after_end;

        constexpr int size() const { return before_end.size() + after_end; }
        constexpr int operator[](int index) const {
            return index < before_end.size() ? before_end.first + index : index - before_end.size();
        }
    };
    constexpr Row row(const int* starts, int slot, int count) const {
        const int end = slot + std::min(count, slots());
        return {{starts[slot], starts[std::min(end, slots())]},
                end > slots() ? starts[end - slots()] : 0};
    }

    /// Sorts points by their `slots`, on one thread, and leaves out those whose slot is negative.
    /// Fills `starts`, and calls `put(place, point)` for each.
    template <class Put>
    void sort(std::span<const int> slots, std::span<int> starts, const Put& put) const {
        std::ranges::fill(starts.first(slots_ + 1), 0);
        for (const int slot : slots) {
            if (slot >= 0) ++starts[slot];
        }
        for (std::uint32_t slot = 0; slot < slots_; ++slot) starts[slot + 1] += starts[slot];
        for (auto point = static_cast<int>(slots.size()); point-- > 0;) {
            if (slots[point] >= 0) put(--starts[slots[point]], point);
        }
    }

private:
    std::uint32_t share(double of_table) const {
        return static_cast<std::uint32_t>(of_table * slots_) | 1U;
    }

    std::uint32_t slots_ = 1;
    std::uint32_t per_row_ = 0;
    std::uint32_t per_layer_ = 0;
    std::uint32_t per_group_ = 0;
};

}  // namespace terracast::kernels
