// How well simulated footprints match an observed one.
#pragma once

#include <cmath>
#include <optional>

#include "engine/catalogue/parameter.hpp"
#include "engine/io/input_grid.hpp"
#include "engine/io/table/table.hpp"
#include "engine/tools/flow/wet_cell.hpp"
#include "kernels/core/sparse_grid.hpp"

namespace terracast::slide {

/// Returns a calibration's own parameters, with its `ranges` among them.
Parameters calibration_parameters(RasterInput& observed, Parameters ranges, int& samples,
                                  Destination& output, RasterOutput& comparison);

/// Reads the footprint `observed`, without the cells for which `is_void` holds. The DEM has so many
/// cells of ground.
SparseGrid<std::uint8_t> read_observed(io::MaskReader& reader, const io::InputGrid& inputs,
                                       const std::function<bool(Cell)>& is_void,
                                       std::int64_t ground_cells, Progress& progress);

class Scores {
public:
    /// `observed` is 1 or 0. A run covers the cells whose peak is above the threshold.
    Scores(SparseGrid<std::uint8_t> observed, double threshold);

    void add(std::span<const WetCell> wet, bool at_rest);

    /// Returns the index of the first best-scoring run among those that came to rest. The others
    /// are left out, since the step limit set their footprints.
    std::optional<std::size_t> best() const { return best_; }
    double best_score() const { return best_ ? scores_.at(*best_) : std::nan(""); }

    /// The highest score of all runs, whether they came to rest or not.
    double highest_score() const { return std::ranges::max(scores_); }

    /// Returns the best run's comparison grid: 1 is a hit, 2 a miss and 3 a false alarm.
    SparseGrid<std::uint8_t> comparison() const;

    /// Returns each run's intersection over union, and its counts of hits, misses and false alarms.
    Table table() const;

private:
    SparseGrid<std::uint8_t> observed_;
    double threshold_;
    int observed_cells_ = 0;
    std::vector<double> scores_;
    std::vector<int> hits_;
    std::vector<int> misses_;
    std::vector<int> false_alarms_;
    std::optional<std::size_t> best_;
    std::vector<Cell> best_cells_;
};

}  // namespace terracast::slide
