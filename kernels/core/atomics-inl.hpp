// Atomic updates of values that many threads share, one lane at a time.
//
// Only integers are added, and floats are only compared, so results do not depend on thread order.
#if defined(TERRACAST_ATOMICS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_ATOMICS_INL
#undef TERRACAST_ATOMICS_INL
#else
#define TERRACAST_ATOMICS_INL
#endif

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>

#include "kernels/core/lanes-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

#ifdef __CUDACC__

TERRACAST_LANE_FN std::uint32_t lanes_in(Mask mask) { return mask ? 1 : 0; }
TERRACAST_LANE_FN float lane_of(Float lanes, int /*lane*/) { return lanes; }
TERRACAST_LANE_FN int lane_of(Int lanes, int /*lane*/) { return lanes; }
TERRACAST_LANE_FN std::uint32_t bits_of(float value) { return __float_as_uint(value); }

TERRACAST_LANE_FN Float peek(Mask wanted, float* values, Int index) {
    return wanted ? __ldcg(values + index) : nodata;
}

TERRACAST_LANE_FN void set_to_one(Mask wanted, float* values, Int index) {
    if (wanted) values[index] = 1;
}

TERRACAST_LANE_FN void atomic_add(std::uint64_t& sum, std::uint64_t more) {
    atomicAdd(reinterpret_cast<unsigned long long*>(&sum), more);
}
TERRACAST_LANE_FN void atomic_or(std::uint32_t& bits, std::uint32_t more) { atomicOr(&bits, more); }
TERRACAST_LANE_FN void atomic_min(std::uint64_t& least, std::uint64_t value) {
    atomicMin(reinterpret_cast<unsigned long long*>(&least), value);
}

// Floats that are not negative sort as their bits do.
TERRACAST_LANE_FN void atomic_min(float& least, float value) {
    atomicMin(reinterpret_cast<unsigned*>(&least), bits_of(value));
}
TERRACAST_LANE_FN void atomic_max(float& greatest, float value) {
    atomicMax(reinterpret_cast<unsigned*>(&greatest), bits_of(value));
}

#else

/// Returns a bit mask with one bit set for each true lane.
HWY_INLINE std::uint32_t lanes_in(Mask mask) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(floats, mask.m, bytes.data());
    return bytes[0] | std::uint32_t{bytes[1]} << 8;
}
HWY_INLINE float lane_of(Float lanes, int lane) { return hn::ExtractLane(lanes.v, lane); }
HWY_INLINE int lane_of(Int lanes, int lane) { return hn::ExtractLane(lanes.v, lane); }
HWY_INLINE std::uint32_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }

/// Like gather(), but safe while other threads update `values` atomically.
HWY_INLINE Float peek(Mask wanted, float* values, Int index) {
    std::array<float, lane_count> found{};
    for (std::uint32_t lanes = lanes_in(wanted); lanes != 0; lanes &= lanes - 1) {
        const int lane = lowest_bit(lanes);
        found[lane] = std::atomic_ref(values[lane_of(index, lane)]).load(std::memory_order_relaxed);
    }
    return select(wanted, load(found.data()), nodata);
}

/// Sets values[index] to 1 in the `wanted` lanes, while other threads may do the same.
HWY_INLINE void set_to_one(Mask wanted, float* values, Int index) {
    std::array<int, lane_count> places{};
    hn::StoreU(index.v, ints, places.data());
    for (std::uint32_t lanes = lanes_in(wanted); lanes != 0; lanes &= lanes - 1) {
        const std::atomic_ref value(values[places[lowest_bit(lanes)]]);
        // Reading first keeps the cache line shared among the cores.
        if (value.load(std::memory_order_relaxed) != 1) value.store(1, std::memory_order_relaxed);
    }
}

HWY_INLINE void atomic_add(std::uint64_t& sum, std::uint64_t more) {
    std::atomic_ref(sum).fetch_add(more, std::memory_order_relaxed);
}
HWY_INLINE void atomic_or(std::uint32_t& bits, std::uint32_t more) {
    std::atomic_ref(bits).fetch_or(more, std::memory_order_relaxed);
}

template <class Beats, class T>
HWY_INLINE void atomic_keep_best(T& best, T value) {
    const std::atomic_ref shared(best);
    T held = shared.load(std::memory_order_relaxed);
    while (Beats{}(value, held) &&
           !shared.compare_exchange_weak(held, value, std::memory_order_relaxed)) {
    }
}
template <class T>
HWY_INLINE void atomic_min(T& least, T value) {
    atomic_keep_best<std::less<>>(least, value);
}
HWY_INLINE void atomic_max(float& greatest, float value) {
    atomic_keep_best<std::greater<>>(greatest, value);
}

#endif

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
