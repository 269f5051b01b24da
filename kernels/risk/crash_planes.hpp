// Fills the planes of one block after another, in memory that depends on neither the grid nor the
// number of densities.
#pragma once

#include <memory>

#include "kernels/risk/batch.hpp"

namespace terracast::kernels {

class CrashPlanes {
public:
    /// `count` planes take the densities. `spare` more follow them, for the caller's use. The
    /// blocks cover `hit`, which lies within the job's crash_cells().
    CrashPlanes(const RiskJob& job, Window hit, std::span<const Crashes> crashes, Weigh weigh,
                int count, int spare, Device device);

    const Tiling& blocks() const { return blocks_; }
    Placed<const std::uint8_t> terrain() const { return {terrain_.view(), job_.crash_cells()}; }

    Planes fill(Window block, Progress& progress);

    /// Of each of the job's densities, over the blocks so far.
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

/// A disc's overlap in m2 with one cell of each ring that it touches on any terrain.
std::vector<ByTerrain> overlaps_of(const Disc& disc, const Rings& rings);

}  // namespace terracast::kernels
