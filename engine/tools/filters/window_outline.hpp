// A window's shape and size as the user gave them, and the cells that it holds at one place.
#pragma once

#include "engine/tools/filters/focal_statistics.hpp"
#include "kernels/core/ground_metric.hpp"

namespace terracast::filters {

class WindowOutline {
public:
    /// Throws an InputError if the options contradict each other.
    WindowOutline(const FocalStatisticsOptions& options, const Warn& warn);

    bool is_in_metres() const { return is_in_metres_; }
    bool is_square() const { return shape_ == WindowShape::square; }
    bool holds_its_middle() const { return shape_ != WindowShape::annulus; }
    bool has_direction() const { return shape_ == WindowShape::wedge; }

    /// With the allowance for a map's scale.
    double radius() const { return outer_; }

    /// The columns and rows that it reaches where the ground has this metric.
    GridOffset reach_on(const GroundMetric& metric) const;

    /// Returns the members among `offsets`. `ground(col, row)` gives the way to each.
    template <class Ground>
    kernels::FocalWindow window(Window offsets, const Ground& ground) const {
        kernels::FocalWindow found;
        for (int row = offsets.row; row < offsets.end_row(); ++row) {
            bool is_in_run = false;
            for (int col = offsets.col; col < offsets.end_col(); ++col) {
                const bool is_member = holds({col, row}, ground(col, row));
                if (is_member && !is_in_run) found.runs.push_back({col, row, 0, 1});
                if (is_member) ++found.runs.back().cols;
                is_in_run = is_member;
            }
        }
        return found;
    }

private:
    bool holds(Cell offset, GroundOffset way) const;

    WindowShape shape_;
    bool is_in_metres_;
    double outer_ = 0;
    double inner_ = 0;
    GroundOffset bisector_;  ///< Of a wedge, as a unit vector.
    double least_cosine_ = -1;
};

}  // namespace terracast::filters
