// Two grids of individual risk side by side, and the first against a permitted contour.
#pragma once

#include <map>

#include "engine/tools/risk/compare_risk.hpp"
#include "engine/tools/risk/zones/zones.hpp"

namespace terracast::risk {

/// The zones of one level, on the ground that both grids cover.
struct ZonePair {
    Zone scenario;
    Zone baseline;
};

/// The test of one level of the scenario.
struct Permit {
    io::Shape permitted;
    Zone outside;  ///< Its `is_cut_off` says that the scenario's contour is not wholly known.
};

class Comparison {
public:
    /// Reads the layers. The options must outlive the comparison.
    Comparison(const CompareRiskOptions& options, const io::InputGrid& inputs);

    /// Reads both grids, and interpolates the baseline onto the scenario's.
    void read(const io::ValueReader& scenario, const io::ValueReader& baseline, Progress& progress);
    Grid<double> difference() const;

    /// Traces and tests the contours, for the functions below.
    void evaluate(Progress& progress);

    const Zoning& zoning() const { return zoning_; }
    const std::vector<ZonePair>& pairs() const { return pairs_; }  ///< From the lowest level.
    const ZonePair& tested() const { return tested_; }             ///< At `permitted_level`.
    const std::vector<Permit>& permits() const { return permits_; }

    /// Returns yes, no, or unknown if a contour is inside as far as the grid goes, but is cut off.
    std::string verdict() const;
    double outside_km2() const;  ///< At the level where it is largest.

    Table changes() const;
    Features exceedance() const;

private:
    Permit test(const Zone& whole, const io::Shape& permitted, Progress& progress) const;

    const CompareRiskOptions* options_;
    Warn warn_;
    Zoning zoning_;
    std::map<double, io::Shape> permitted_;  ///< By level.
    Grid<double> scenario_;
    Grid<double> baseline_;
    std::vector<ZonePair> pairs_;
    ZonePair tested_;
    std::vector<Permit> permits_;
};

}  // namespace terracast::risk
