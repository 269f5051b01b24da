// Runs a viewshed job on a back end or on the reference, and compares the two.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>

#include "kernels/visibility/viewshed.hpp"
#include "tests/reference/viewshed.hpp"

namespace terracast::test {

/// With the Earth's mean radius and a refraction of 1/7.
inline constexpr double standard_drop = (1 - 1.0 / 7) / (2 * 6'371'008.8);

/// About that of a grid in degrees at 79 N with cells of 90 m, for lines of any length.
inline constexpr kernels::Bend far_north{.col = {0, 7.3e-5F, 0, -9e-10F, 0, 0, 0},
                                         .row = {-3.6e-5F, 0, 0, 0, -2.6e-9F, 0, 0},
                                         .straight_metres = 1000};

struct ViewshedJob : kernels::Viewpoint {
    GridView<const float> ground;
    GridView<const float> screening;  ///< As for a DeviceDem.
    kernels::ViewshedAlgorithm algorithm = kernels::ViewshedAlgorithm::r3;
};

/// Every cell as a target, on north-up cells of 30 m, with a 2 m eye and no curvature.
ViewshedJob plain_job(const Grid<float>& ground, Cell observer);

struct ViewshedMaps {
    Grid<std::uint8_t> verdicts;
    Grid<float> required_height;
    Grid<float> source_height;

    kernels::ViewshedGrids views() {
        return {verdicts.view(), required_height.view(), source_height.view()};
    }

    std::int64_t count(std::uint8_t verdict) const {
        return std::ranges::count(verdicts.view().cells(), verdict);
    }
};

/// With the ground and the screening that the observer stands on.
kernels::Viewpoint on_its_ground(const ViewshedJob& job);

/// On a stage of its own. Gives the seconds spent in kernels, with the stage's.
double run_into(const ViewshedJob& job, const kernels::ViewshedGrids& grids, Device device,
                Progress& progress);

enum class Wanted : std::uint8_t { verdicts, everything };

/// The maps start out as impossible values, so a cell that is never written shows.
ViewshedMaps run(const ViewshedJob& job, Device device, Wanted wanted = Wanted::everything);

reference::Viewshed reference_for(const ViewshedJob& job);
ViewshedMaps run_reference(const ViewshedJob& job);

struct Agreement {
    testing::AssertionResult holds = testing::AssertionSuccess();
    double worst_metres = 0;
};

/// Heights must be within 5 cm plus 0.01% of the reference. Verdicts must be equal, unless the
/// reference's line grazes to within that. Looks at every `stride`th cell.
Agreement compare_with_reference(const ViewshedJob& job, std::span<const ViewshedMaps> runs,
                                 int stride = 1);

inline Agreement compare_with_reference(const ViewshedJob& job, const ViewshedMaps& maps,
                                        int stride = 1) {
    return compare_with_reference(job, std::span(&maps, 1), stride);
}

testing::AssertionResult same_bits(const ViewshedMaps& a, const ViewshedMaps& b);

}  // namespace terracast::test
