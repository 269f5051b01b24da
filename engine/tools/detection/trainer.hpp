// Trains a cascade stage by stage, each against the background that the earlier ones let pass.
#pragma once

#include "engine/tools/detection/examples.hpp"
#include "engine/tools/detection/search.hpp"
#include "kernels/detection/matching.hpp"

namespace terracast::detection {

/// How a stage went, for the report.
struct StageRecord {
    std::size_t stumps = 0;
    std::size_t negatives = 0;
    double passing = 1;  ///< The share of all windows that reach it
};

struct Trained {
    std::vector<StageRecord> stages;
    std::size_t objects_used = 0;
    Matching test;  ///< On the ground that is held back, or on all if none is
};

class Trainer {
public:
    /// `detector` has its window, channels and Training. All must outlive this object.
    Trainer(Detector& detector, const Examples& examples, std::span<const Tile> tiles,
            const Sweep& sweep, Dice dice);

    /// Gives the detector up to `stages`, and tests it. Its last stage is then trained again, with
    /// the ground that was held back. The progress advances by one for each stage.
    Trained train(int stages, Device device, Progress& progress);

private:
    const Tile* tile_at(const Box& box) const;
    Box window_around(const Box& object) const;
    void cut_out(const Box& window, double degrees, bool is_mirrored, Samples& samples);

    /// Returns how many of the objects gave any.
    std::size_t add_copies(std::vector<Box> objects, std::size_t most, Samples& samples);
    bool is_background(const Box& window) const;
    std::vector<Box> random_windows();
    std::vector<Box> passing_windows(double& passing, Device device, Progress& progress);
    Samples background_among(std::span<const Box> windows, bool takes_held_back, std::size_t most);
    Matching test(Device device, Progress& progress) const;

    Detector* detector_;
    const Examples* examples_;
    std::span<const Tile> tiles_;
    const Sweep* sweep_;
    Dice dice_;
    BoxIndex index_;
};

}  // namespace terracast::detection
