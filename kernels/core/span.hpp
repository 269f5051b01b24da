#pragma once

#include <algorithm>

namespace terracast {

/// Whole numbers from `first` up to but without `end`. Shared memory allows no default values.
struct Span {
    int first;
    int end;

    constexpr int size() const { return end - first; }
    constexpr bool contains(int value) const { return value >= first && value < end; }
};

constexpr Span overlap(Span a, Span b) {
    return {std::max(a.first, b.first), std::min(a.end, b.end)};
}

}  // namespace terracast
