// What a user has drawn for training, and which ground is held back to test the detector.
#pragma once

#include <set>

#include "engine/tools/detection/imagery.hpp"
#include "engine/tools/detection/layers.hpp"
#include "engine/tools/detection/train_detector.hpp"
#include "kernels/core/sparse_grid.hpp"
#include "kernels/detection/boosting.hpp"

namespace terracast::detection {

/// The side of a square of the same area.
inline double side_of(const Box& box) { return std::sqrt(box.width * box.height); }

/// Boxes are in the pixels of the imagery.
class Examples {
public:
    Examples(const TrainDetectorOptions& options, const Imagery& imagery,
             const io::InputContext& context, Dice& dice);

    const std::vector<Box>& objects() const { return objects_; }
    const std::vector<Box>& counter_examples() const { return counter_examples_; }

    /// The side that a share of the objects stay below.
    double side_at(double share) const;

    /// The cells around all that is labelled.
    Window window() const { return window_; }

    /// Whether every object that touches the cells, or has its centre at the box's, is drawn.
    bool touches(Window cells) const {
        return !overlap(cells, window_).empty() && area_.touches(cells);
    }
    bool is_labelled(const Box& box) const;

    bool holds_back() const { return !held_.empty(); }
    bool is_held_back(const Box& box) const { return held_.contains(block_of(box)); }

private:
    Cell block_of(const Box& box) const;
    void hold_back(double share, Dice& dice);

    Area area_;
    std::vector<Box> objects_;
    std::vector<Box> counter_examples_;
    Window window_;
    double block_side_ = 1;
    std::set<Cell, RowByRow> held_;
};

}  // namespace terracast::detection
