// The checkpoint of one run: where it lies, whether it is the run's own, and how long it lasts.
#pragma once

#include "engine/execution/checkpoint.hpp"
#include "engine/execution/fingerprint.hpp"

namespace terracast {

class RunCheckpoint : public Checkpoint {
public:
    /// `whole` is what the parts cover. With `resume`, the one that `is_root` refuses another
    /// run's.
    RunCheckpoint(const RunIdentity& run, Window whole, bool resume, bool is_root, const Warn& warn,
                  Progress& progress);
    RunCheckpoint(const RunCheckpoint&) = delete;
    RunCheckpoint& operator=(const RunCheckpoint&) = delete;
    RunCheckpoint(RunCheckpoint&&) = delete;
    RunCheckpoint& operator=(RunCheckpoint&&) = delete;

    /// Only one that the user asked for outlasts a failure.
    ~RunCheckpoint();

    /// The parts that it has been begun with, by this run or an earlier one.
    const std::optional<Tiling>& tiles() const { return tiles_; }

    void begin_unless_begun(Tiling tiles);

    /// For a follower that has been given a part: refuses to work for another run than its own.
    void join();

private:
    Fingerprint fingerprint_;
    Migration migrate_;
    Window whole_;
    bool resume_;
    std::optional<Tiling> tiles_;
};

}  // namespace terracast
