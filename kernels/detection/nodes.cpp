#include "kernels/detection/nodes.hpp"

namespace terracast::kernels::detection {

namespace {

Node node_of(const Feature& feature, bool is_lbp, const Layout& layout) {
    Node node;
    if (is_lbp) {
        const Window block = feature.rectangles.front().cells;
        for (int index = 0; index < 4; ++index) {
            node.corners.at(index) = layout.index_of(block.col + index * block.cols, 0);
            node.corners.at(4 + index) = layout.index_of(0, block.row + index * block.rows);
        }
        return node;
    }
    const int plane = (feature.is_tilted ? 1 : feature.channel) * layout.plane_size;
    for (std::size_t index = 0; const Rectangle& each : feature.rectangles) {
        node.weights.at(index / 4) = each.weight;
        const auto [col, row, cols, rows] = each.cells;
        const int slant = feature.is_tilted ? 1 : 0;
        for (const Cell along : {Cell{0, 0}, Cell{cols, 0}, Cell{0, rows}, Cell{cols, rows}}) {
            node.corners.at(index++) = plane + layout.index_of(col + along.col - slant * along.row,
                                                               row + along.row + slant * along.col);
        }
    }
    return node;
}

}  // namespace

Tables::Tables(const Cascade& cascade) {
    for (const Stage& stage : cascade.stages) {
        double most = 1e-30;
        for (const Tree& tree : stage.trees) {
            float largest = 0;
            for (const Split& split : tree) {
                has_tilted = has_tilted || split.feature.is_tilted;
                for (const Branch& branch : split.branches) {
                    largest = std::max(largest, std::abs(branch.leaf));
                }
                if (cascade.is_lbp) {
                    codes.insert(codes.end(), split.codes.begin(), split.codes.end());
                }
            }
            most += largest;
            trees.push_back(trees.back() + static_cast<int>(tree.size()));
            if (tree.size() > 1) form = Form::trees;
        }
        units.push_back(std::ldexp(1.0, 29 - std::ilogb(most)));
        // OpenCV lowers every threshold by this much.
        const double threshold = std::ceil((stage.threshold - 1e-5F) * units.back());
        stages.push_back({stages.empty() ? 0 : stages.back().end_tree,
                          static_cast<int>(trees.size()) - 1,
                          static_cast<int>(std::clamp(threshold, -2e9, 2e9))});
    }
    if (cascade.is_lbp) form = Form::lbp;
}

std::vector<Node> nodes_of(const Cascade& cascade, const Tables& tables, const Layout& layout) {
    std::vector<Node> nodes;
    for (auto unit = tables.units.begin(); const Stage& stage : cascade.stages) {
        for (const Tree& tree : stage.trees) {
            const auto root = static_cast<int>(nodes.size());
            for (const Split& split : tree) {
                Node& node = nodes.emplace_back(node_of(split.feature, cascade.is_lbp, layout));
                node.threshold = split.threshold;
                for (std::size_t side = 0; const Branch& branch : split.branches) {
                    node.leaves.at(side) = static_cast<int>(std::lrint(branch.leaf * *unit));
                    node.next.at(side++) = branch.split > 0 ? root + branch.split : 0;
                }
            }
        }
        ++unit;
    }
    return nodes;
}

}  // namespace terracast::kernels::detection
