// What a run of a flow with momentum has left behind.
#pragma once

#include "engine/execution/partial_result.hpp"
#include "engine/io/table/table.hpp"
#include "engine/tools/flow/wet_cell.hpp"
#include "kernels/flow/momentum_flows.hpp"

namespace terracast::momentum {

/// How a run ended. Volumes are in m3.
struct Ending {
    int reason = 0;  ///< A Momentum::Ending
    int steps = 0;
    bool touches_edge = false;
    double seconds = 0;
    double released = 0;
    double inflow = 0;
    double entrained = 0;
    double lost = 0;
    double remaining = 0;

    bool has_stopped() const { return reason != kernels::Momentum::out_of_time; }
    std::string reason_text() const;
};

struct Outcome {
    Ending ending;
    SparseGrid<float> peak_thickness;
    SparseGrid<float> peak_speed;
    SparseGrid<float> peak_discharge;  ///< Of the thickness times the speed
    SparseGrid<float> arrival;         ///< Seconds, or 0 for never
    SparseGrid<float> final_thickness;

    /// Each level adds grids to the one before. Only the last has all volumes.
    enum class Detail : std::uint8_t { thickness, speed, all };

    /// Returns the outcome of each run. Only rank 0 gets the grids.
    static std::vector<Outcome> of(kernels::MomentumFlows& flows,
                                   std::span<const SparseGrid<float>> depths, Detail detail,
                                   Progress& progress);

    /// Makes this the envelope of both: the greatest peaks, the first arrival and the sum of
    /// volumes.
    void include(const Outcome& other);

    PartialResult packed() const;
    static Outcome unpacked(const PartialResult& partial);
};

std::vector<slide::WetCell> wet_cells_of(const SparseGrid<float>& peaks);

/// Converts speeds to the pressure on an obstacle in kPa, as the density times their square.
SparseGrid<float> pressures_of(SparseGrid<float> speeds, double density);

float greatest_of(const SparseGrid<float>& values);

}  // namespace terracast::momentum
