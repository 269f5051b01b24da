// The leaf that a tree reaches, for neighbouring windows of a patch, one to a lane.
#if defined(TERRACAST_DETECTION_TREE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_DETECTION_TREE_INL
#undef TERRACAST_DETECTION_TREE_INL
#else
#define TERRACAST_DETECTION_TREE_INL
#endif

#include "kernels/core/lanes-inl.hpp"
#include "kernels/detection/task.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

TERRACAST_LANE_FN Mask haar_goes_left(const detection::Node& node, const int* sums, Float factor) {
    const auto weighted = [&](std::size_t rectangle) {
        const auto corner = [&](std::size_t index) {
            return load(sums + node.corners[4 * rectangle + index]);
        };
        return to_float(corner(0) - corner(1) - (corner(2) - corner(3))) * node.weights[rectangle];
    };
    Float value = weighted(0) + weighted(1);
    if (node.weights[2] != 0) value = value + weighted(2);
    return value * factor < node.threshold;
}

TERRACAST_LANE_FN Mask lbp_goes_left(const detection::Node& node, const int* codes,
                                     const int* sums) {
    const auto block = [&](std::size_t col, std::size_t row) {
        const auto corner = [&](std::size_t right, std::size_t down) {
            return load(sums + node.corners[col + right] + node.corners[4 + row + down]);
        };
        return corner(0, 0) - corner(1, 0) - (corner(0, 1) - corner(1, 1));
    };
    const Int middle = block(1, 1);
    const auto bit = [&](std::size_t col, std::size_t row, int value) {
        return select(block(col, row) >= middle, Int{value}, Int{0});
    };
    // The pattern runs clockwise from the upper left. Its first three bits choose a word.
    const Int word = bit(0, 0, 4) + bit(1, 0, 2) + bit(2, 0, 1);
    const Int place = bit(2, 1, 16) + bit(2, 2, 8) + bit(1, 2, 4) + bit(0, 2, 2) + bit(0, 1, 1);
    return ((gather(word >= Int{0}, codes, word) >> place) & Int{1}) != Int{0};
}

template <detection::Form Form>
TERRACAST_LANE_FN Int leaf_of(const detection::ScanTask& task, const detection::Node* nodes,
                              int tree, const int* sums, Float factor) {
    if constexpr (Form == detection::Form::stumps) {
        const detection::Node& node = nodes[tree];
        return select(haar_goes_left(node, sums, factor), Int{node.leaves[0]}, Int{node.leaves[1]});
    }
    // A branch leads to a later node, so one pass serves all lanes.
    Int at = task.trees[tree];
    Int leaf = 0;
    for (int index = task.trees[tree]; index < task.trees[tree + 1]; ++index) {
        const Mask is_here = !(at != Int{index});
        if (!any(is_here)) continue;
        const detection::Node& node = nodes[index];
        const Mask goes_left =
            Form == detection::Form::lbp
                ? lbp_goes_left(node, task.codes + std::ptrdiff_t{8} * index, sums)
                : haar_goes_left(node, sums, factor);
        leaf = select(is_here, select(goes_left, Int{node.leaves[0]}, Int{node.leaves[1]}), leaf);
        at = select(is_here, select(goes_left, Int{node.next[0]}, Int{node.next[1]}), at);
    }
    return leaf;
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
