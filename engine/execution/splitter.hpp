// Computes a run part by part. docs/scaling.md tells users how.
#pragma once

#include "engine/execution/run.hpp"

namespace terracast {

class Splitter {
public:
    /// Throws an InputError if even the smallest part is too large, or if the checkpoint belongs to
    /// a different run.
    Splitter(Run& run, Plan plan);

    /// Throws an InputError if the checkpoint cannot fit on the disk, and warns if the
    /// outputs may not.
    void check_disk() const;

    /// Returns the job's parts. Blocks until the GPU has started, as its memory may
    /// limit their size.
    Tiling parts();

    void compute(const PartReader& read, const MergePartial& merge_partial);

private:
    void plan_tiles();
    void check_resumed_tiles(Tiling tiles) const;
    Tiling tiles_in(MemoryBudget room) const;
    Tiling tiles_for(Device device);
    Tiling batches() const;
    std::vector<Part> parts_left();
    void compute_as_scheduled(Scheduler& scheduler, const PartReader& read);
    void compute_alone(const PartReader& read);
    PartStep read_now(const PartReader& read, const Part& part) const;
    void compute(const Part& part, const PartStep& step);
    TileSink sink_with(const std::function<void(PieceLabel, PieceCells)>& piece,
                       std::function<void(Packet)> partial) const;
    void gather(const Checkpoint& checkpoint);
    void hand_over(PieceLabel label, Window tile, PieceCells cells) const;
    void enter_next_stage();
    int finished() const;

    Run* run_;
    Plan plan_;
    MemoryBudget room_;
    std::optional<Tiling> parts_;
    MergePartial merge_partial_;
    Summary::Parts counts_;
    int finished_here_ = 0;
};

}  // namespace terracast
