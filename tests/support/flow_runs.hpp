// Ground for the flow kernels, and their results on the whole grid.
#pragma once

#include <string>

#include "kernels/flow/flows.hpp"
#include "tests/reference/flow.hpp"

namespace terracast::test {

struct Slide {
    Grid<double> surface;
    Grid<double> source;
    Grid<double> least_drop;

    Slide(int cols, int rows) : surface(cols, rows, 0), source(cols, rows, 0) {}

    /// From the test data's folder flow.
    static Slide tessina(const std::string& folder);

    kernels::FlowGround ground() const {
        return {surface.view(), source.view(), least_drop.view()};
    }

    std::vector<reference::Flow> run(std::span<const kernels::FlowRule> rules, int steps,
                                     Device device) const;
    reference::Flow run(const kernels::FlowRule& rule, int steps, Device device) const;
};

Grid<double> read_doubles(const std::string& path);

/// Of the grid as the Calabria program prints it.
std::string printed_md5(const Grid<double>& thickness);
inline constexpr std::string_view tessina_md5 = "8ed78fa13180c12b4d8aeec7ce6a362a";

}  // namespace terracast::test
