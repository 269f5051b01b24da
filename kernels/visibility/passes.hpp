// Each back end's passes over the targets. All grids must be on the pass's device. A pass blocks
// until it has finished, and each target is one unit of progress.
#pragma once

#include "kernels/visibility/accumulators.hpp"

namespace terracast::kernels {

/// What one pass of R3 finds.
enum class Quantity : std::uint8_t {
    verdict,          ///< Seen or hidden, which the first blocker answers.
    required_height,  ///< The verdict, and the least target height that is seen.
    source_height,    ///< The same line, solved for the observer's end.
};

template <Quantity quantity>
using Asked = std::integral_constant<Quantity, quantity>;

/// Calls `use` with the quantity as a compile-time constant.
template <class Use>
auto with_quantity(Quantity quantity, Use use) {
    if (quantity == Quantity::verdict) return use(Asked<Quantity::verdict>{});
    if (quantity == Quantity::required_height) return use(Asked<Quantity::required_height>{});
    return use(Asked<Quantity::source_height>{});
}

// Passes for one observer, which write its own grids.
void r3_on_cpu(const Scene& scene, const Terrain& terrain, Quantity quantity,
               const ViewshedGrids& grids, Progress& progress);
void r3_on_cuda(const Scene& scene, const Terrain& terrain, Quantity quantity,
                const ViewshedGrids& grids, Progress& progress);
void r2_on_cpu(const Scene& scene, const ViewshedGrids& grids, Progress& progress);
void r2_on_cuda(const Scene& scene, const ViewshedGrids& grids, Progress& progress);

// Passes for an ObserverBatch, which merge into shared Accumulators.
void r3_batch_on_cpu(const ObserverBatch& batch, const Terrain& terrain, Quantity quantity,
                     const Accumulators& accumulators, Progress& progress);
void r3_batch_on_cuda(const ObserverBatch& batch, const Terrain& terrain, Quantity quantity,
                      const Accumulators& accumulators, Progress& progress);
void r2_batch_on_cpu(const ObserverBatch& batch, const Accumulators& accumulators,
                     Progress& progress);
void r2_batch_on_cuda(const ObserverBatch& batch, const Accumulators& accumulators,
                      Progress& progress);

}  // namespace terracast::kernels
