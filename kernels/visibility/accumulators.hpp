// Many observers, and what they merge their results into, as the passes get them.
#pragma once

#include <algorithm>
#include <span>

#include "kernels/visibility/bitmaps.hpp"
#include "kernels/visibility/scene.hpp"

namespace terracast::kernels {

/// One observer among many.
struct BatchedObserver {
    Scene scene;
    int index = 0;
    std::uint64_t weight = 0;  ///< In fixed point.
    BitmapPlace bitmap;
};

/// Observers that go through a pass together. Each gets as many pieces of work as the one with the
/// most, so that a piece's number tells whose it is.
struct ObserverBatch {
    std::span<const BatchedObserver> observers;  ///< On the host,
    const BatchedObserver* on_device = nullptr;  ///< and the same where the pass runs.

    int size() const { return static_cast<int>(observers.size()); }

    template <class Count>
    int most(Count count) const {
        int found = 0;
        for (const BatchedObserver& observer : observers)
            found = std::max(found, count(observer.scene));
        return found;
    }

    std::int64_t targets() const {
        std::int64_t sum = 0;
        for (const BatchedObserver& observer : observers) sum += observer.scene.targets.size();
        return sum;
    }
};

/// What is not wanted is null.
struct Accumulators {
    Window cells;  ///< Those of the ground that the grids cover.
    std::uint64_t* sums = nullptr;
    std::uint64_t* nearest = nullptr;  ///< The squared distance's bits, above the index.
    float* required_height = nullptr;
    float* visible_height = nullptr;
    std::uint64_t* seen_cells = nullptr;
    const std::uint32_t* cell_areas = nullptr;
    std::uint64_t* seen_areas = nullptr;
    std::uint32_t* bitmaps = nullptr;
};

}  // namespace terracast::kernels
