#pragma once

#include <algorithm>

namespace terracast {

/// The half-open range of integers [first, end). The members have no default values, since CUDA
/// shared memory allows none.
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
