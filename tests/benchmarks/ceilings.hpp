// The most that a device can do in a second, from which the floors follow.
#pragma once

namespace terracast::test {

/// An operation is one instruction on one value, so a multiply-add counts once.
struct Ceilings {
    double bytes = 0;  ///< Read and written, in a copy of `copied_bytes`.
    double float_operations = 0;
    double double_operations = 0;
};

inline constexpr int copied_bytes = 1'000'000'000;

/// Independent sums that a thread keeps going, so that none waits for its last result.
inline constexpr int chains = 12;

inline constexpr int repeats_on_gpu = 4096;

}  // namespace terracast::test
