// Upright boxes around objects: merging those of one object, and matching them with references.
#pragma once

#include <functional>
#include <vector>

#include "kernels/core/grid.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::kernels::detection {

struct Box {
    double x = 0;  ///< Of the centre
    double y = 0;
    double width = 0;
    double height = 0;

    static constexpr Box of(Window cells) {
        return {cells.col + cells.cols / 2.0, cells.row + cells.rows / 2.0, 1.0 * cells.cols,
                1.0 * cells.rows};
    }
};

/// The area of the intersection over that of the union. A point in a box counts as 1.
double overlap_of(const Box& a, const Box& b);

/// Finds the boxes that touch another, however much their sizes differ.
class BoxIndex {
public:
    /// `box_at` must stay valid.
    BoxIndex(std::size_t count, std::function<const Box&(std::size_t)> box_at);

    /// Calls `use(index, overlap)` for each box whose overlap is above 0, in a fixed order.
    void for_each_touching(const Box& box,
                           const std::function<void(std::size_t, double)>& use) const;

private:
    /// A box lies in the square of its centre, among squares whose side is a power of two above its
    /// own.
    struct Entry {
        int exponent = 0;
        int row = 0;
        int col = 0;
        std::uint32_t index = 0;

        friend auto operator<=>(const Entry&, const Entry&) = default;
    };

    std::function<const Box&(std::size_t)> box_at_;
    std::vector<Entry> entries_;
    std::vector<int> exponents_;
};

struct Object {
    Box box;
    float score = 0;
    float rotation = 0;  ///< Degrees clockwise
    int windows = 1;
};

/// Takes the best window, averages it with those that overlap it by over `same`, drops all that
/// overlap it by over `overlap`, and so on. An object's score is the sum of its windows' margins
/// over `threshold`. Returns the best first.
std::vector<Object> merged(std::vector<Object> windows, float threshold, double same,
                           double overlap, Progress& progress);

/// Sorts by falling score, and then by position, size and rotation.
void sort_best_first(std::vector<Object>& objects);

}  // namespace terracast::kernels::detection
