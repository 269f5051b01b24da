#include "kernels/detection/image.hpp"

#include <tbb/parallel_for.h>

#include <cmath>
#include <numbers>

namespace terracast::kernels::detection {

namespace {

/// Pairs of pixels count from the whole image's corner, so no pixel depends on the part.
Image halved(const Image& from) {
    const Window part = from.part;
    const Cell first{part.col / 2, part.row / 2};
    Image to({divide_up(from.size.col, 2), divide_up(from.size.row, 2)},
             {first.col, first.row, divide_up(part.end_col(), 2) - first.col,
              divide_up(part.end_row(), 2) - first.row},
             from.channels);
    tbb::parallel_for(0, to.cells.rows(), [&](int index) {
        const GridView<const std::uint8_t> channel = from.channel(index / to.part.rows);
        const int row = 2 * (first.row + index % to.part.rows) - part.row;
        const std::uint8_t* const upper = channel.row(std::max(row, 0));
        const std::uint8_t* const lower = channel.row(std::min(row + 1, part.rows - 1));
        const std::span<std::uint8_t> means(to.cells.view().row(index), to.part.cols);
        for (int col = -part.col % 2; std::uint8_t& mean : means) {
            const int left = std::max(col, 0);
            const int right = std::min(col + 1, part.cols - 1);
            mean = static_cast<std::uint8_t>(
                (upper[left] + upper[right] + lower[left] + lower[right] + 2) / 4);
            col += 2;
        }
    });
    return to;
}

/// What is left to interpolation is a factor from 0.75 to 1.5.
int halvings_of(double scale) { return std::max(0, std::ilogb(scale / 0.75)); }

}  // namespace

Placement Placement::turned(GridOffset middle, GridOffset centre, double degrees, double size) {
    // Rounding keeps right angles exact.
    const auto rounded = [&](double value) { return size * std::round(value * 0x1p40) * 0x1p-40; };
    const double cos = rounded(std::cos(degrees * std::numbers::pi / 180));
    const double sin = rounded(std::sin(degrees * std::numbers::pi / 180));
    Placement placement{centre, {cos, sin}, {-sin, cos}};
    placement.origin = placement(-middle.cols, -middle.rows);
    return placement;
}

Pyramid::Pyramid(Image image, double most_scale) {
    images_.push_back(std::move(image));
    while (size() <= halvings_of(most_scale)) images_.push_back(halved(images_.back()));
}

int Pyramid::halvings_for(double scale) const { return std::min(halvings_of(scale), size() - 1); }

void Pyramid::sample(Placement placement, Image& to) const {
    const int halvings = halvings_for(std::hypot(placement.per_col.cols, placement.per_col.rows));
    const Image& from = images_[halvings];
    const double shrinking = std::ldexp(256, -halvings);
    const auto split = [&](double at, int first, int count) {
        const auto fixed = static_cast<std::int64_t>(std::floor(at * shrinking - 127.5)) -
                           std::int64_t{256} * first;
        const std::int64_t within =
            std::clamp<std::int64_t>(fixed, 0, std::int64_t{256} * (count - 1));
        return std::pair(static_cast<int>(within / 256), static_cast<int>(within % 256));
    };
    tbb::parallel_for(tbb::blocked_range(0, to.part.rows, 32), [&](const auto& rows) {
        for (Cell cell{0, rows.begin()}; cell.row < rows.end(); ++cell.row) {
            for (cell.col = 0; cell.col < to.part.cols; ++cell.col) {
                const GridOffset at =
                    placement(to.part.col + cell.col + 0.5, to.part.row + cell.row + 0.5);
                const auto [col, across] = split(at.cols, from.part.col, from.part.cols);
                const auto [row, down] = split(at.rows, from.part.row, from.part.rows);
                for (int channel = 0; channel < to.channels; ++channel) {
                    to.channel(channel)[cell] = interpolated(&from.channel(channel)[{col, row}],
                                                             from.part.cols, across, down);
                }
            }
        }
    });
}

}  // namespace terracast::kernels::detection
