#include "tests/reference/tracking.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace terracast::reference {

namespace {

int mirrored(int index, int count) {
    while (count > 1 && (index < 0 || index >= count)) {
        index = index < 0 ? -index : 2 * count - 2 - index;
    }
    return count > 1 ? index : 0;
}

Frame blurred_along(const Frame& frame, double sigma, int right, int down) {
    const auto radius = static_cast<int>(std::lround(4 * sigma));
    Frame result = frame;
    for (int index = 0; index < frame.cols * frame.rows && radius > 0; ++index) {
        if (std::isnan(frame.cells[index])) continue;
        double sum = 0;
        double weights = 0;
        for (int step = -radius; step <= radius; ++step) {
            const double value =
                frame.at(index % frame.cols + right * step, index / frame.cols + down * step);
            if (std::isnan(value)) continue;
            const double weight = std::exp(-step * step / (2 * sigma * sigma));
            sum += weight * value;
            weights += weight;
        }
        result.cells[index] = sum / weights;
    }
    return result;
}

std::vector<int> neighbours_of(const Frame& frame, int index, bool joins_corners) {
    std::vector<int> found;
    for (int down = -1; down <= 1; ++down) {
        for (int right = -1; right <= 1; ++right) {
            const int row = index / frame.cols + down;
            int col = index % frame.cols + right;
            if (frame.wraps) col = (col + frame.cols) % frame.cols;
            if (col < 0 || col >= frame.cols || row < 0 || row >= frame.rows) continue;
            if (joins_corners || right == 0 || down == 0) found.push_back(row * frame.cols + col);
        }
    }
    return found;
}

}  // namespace

double Frame::at(int col, int row) const {
    return cells[mirrored(row, rows) * cols +
                 (wraps ? (col % cols + cols) % cols : mirrored(col, cols))];
}

Frame Frame::blurred(double sigma_across, double sigma_down) const {
    return blurred_along(blurred_along(*this, sigma_down, 0, 1), sigma_across, 1, 0);
}

std::vector<int> flood_filled(const Frame& frame, double threshold, bool joins_corners,
                              int min_cells) {
    std::vector<int> labels(frame.cells.size(), -1);
    std::vector<bool> is_seen(labels.size());
    int count = 0;
    for (int first = 0; first < frame.cols * frame.rows; ++first) {
        std::vector<int> object;
        const auto take = [&](int index) {
            if (is_seen[index] || !(frame.cells[index] >= threshold)) return;
            is_seen[index] = true;
            object.push_back(index);
        };
        take(first);
        for (std::size_t done = 0; done < object.size();) {
            std::ranges::for_each(neighbours_of(frame, object[done++], joins_corners), take);
        }
        if (std::cmp_less(object.size(), min_cells)) continue;
        for (const int index : object) labels[index] = count;
        ++count;
    }
    return labels;
}

double least_cost(const std::vector<std::vector<double>>& costs, double unlinked) {
    const std::size_t objects = costs.front().size();
    // The least for the tracks so far, by the set of objects that they may take.
    std::vector<double> least(std::size_t{1} << objects);
    for (const std::vector<double>& track : costs) {
        const std::vector<double> before = least;
        for (std::size_t set = 0; set < least.size(); ++set) {
            least[set] += unlinked;
            for (std::size_t object = 0; object < objects; ++object) {
                const std::size_t bit = std::size_t{1} << object;
                if ((set & bit) != 0) {
                    least[set] = std::min(least[set], before[set - bit] + track[object]);
                }
            }
        }
    }
    return least.back();
}

}  // namespace terracast::reference
