// Accumulates weighted crash densities into planes (see tasks.hpp), one block of cells at a time.
// The planes' memory is bounded, whatever the grid's size and the number of densities.
#pragma once

#include <memory>

#include "kernels/risk/batch.hpp"

namespace terracast::kernels {

class CrashPlanes {
public:
    /// Allocates `count` planes for the densities, followed by `spare` for the caller's use. The
    /// blocks cover `hit`, which lies within the job's crash_cells().
    CrashPlanes(const RiskJob& job, Window hit, std::span<const Crashes> crashes, Weigh weigh,
                int count, int spare, Device device);

    const Tiling& blocks() const { return blocks_; }
    Placed<const std::uint8_t> terrain() const { return {terrain_.view(), job_.crash_cells()}; }

    Planes fill(Window block, Progress& progress);

    /// Returns the share of each of the job's densities that falls on the job's cells, summed over
    /// the blocks filled so far.
    std::vector<double> shares();

private:
    const RiskJob& job_;
    Device device_;
    Weigh weigh_;
    int count_;
    std::vector<Crashes> crashes_;
    std::vector<std::span<const Crashes>> by_density_;
    Tiling blocks_;
    std::shared_ptr<void> planes_;
    Mirror<const std::uint8_t> terrain_;
    std::vector<Share> shares_;
    Mirror<Share> shares_on_device_;
    std::unique_ptr<Batch> batch_;
};

/// Returns a disc's overlap in m2 with one cell of each ring, by terrain class. Includes every ring
/// that the disc touches in any class.
std::vector<ByTerrain> overlaps_of(const Disc& disc, const Rings& rings);

}  // namespace terracast::kernels
