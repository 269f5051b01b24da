// Computes a run's rasters part by part. docs/scaling.md tells users how.
#pragma once

#include "engine/catalogue/run.hpp"
#include "engine/parts/checkpoint.hpp"

namespace terracast {

class Splitter {
public:
    /// Refuses a job whose least tile is too large, and a checkpoint of another run.
    Splitter(Run& run, Plan plan);
    Splitter(const Splitter&) = delete;
    Splitter& operator=(const Splitter&) = delete;
    Splitter(Splitter&&) = delete;
    Splitter& operator=(Splitter&&) = delete;

    /// Only a checkpoint that the user asked for outlasts a failure.
    ~Splitter();

    void compute(const PartReader& read);

    /// Removes the checkpoint, once the outputs are in place.
    void forget() const;

private:
    void plan_tiles();
    void open_checkpoint();
    Tiling tiles_for(Device device) const;
    std::vector<Part> parts_left(Tiling tiles);
    void compute(const Part& part, const PartStep& step);
    void enter_next_stage();
    int finished() const;
    void hand_over(PieceLabel label, Window part, GridView<const float> cells) const;

    Run* run_;
    Plan plan_;
    Room room_;
    bool fits_whole_ = false;
    Fingerprint fingerprint_;
    std::optional<Checkpoint> checkpoint_;
    std::optional<Tiling> resumed_tiles_;
    Summary::Parts parts_;
    int finished_here_ = 0;
};

}  // namespace terracast
