// Turns a cascade into the tables that a scan reads.
#pragma once

#include "kernels/detection/task.hpp"

namespace terracast::kernels::detection {

/// The parts of a ScanTask that no Layout changes.
struct Tables {
    explicit Tables(const Cascade& cascade);

    Form form = Form::stumps;
    bool has_tilted = false;
    std::vector<StageNodes> stages;
    std::vector<double> units;  ///< For each stage, the whole numbers that make up 1
    std::vector<int> trees{0};
    std::vector<int> codes;
};

std::vector<Node> nodes_of(const Cascade& cascade, const Tables& tables, const Layout& layout);

}  // namespace terracast::kernels::detection
