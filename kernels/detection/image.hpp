// The bytes that a cascade looks at: a part of an image, and copies of it at half the size.
#pragma once

#include <vector>

#include "kernels/core/grid.hpp"

namespace terracast::kernels::detection {

struct Image {
    Image() = default;
    Image(Cell its_size, Window its_part, int its_channels)
        : size(its_size),
          part(its_part),
          channels(its_channels),
          cells(part.cols, part.rows * channels) {}

    Cell size;    ///< The columns and rows of the whole image
    Window part;  ///< The pixels that are held
    int channels = 0;
    Grid<std::uint8_t> cells;  ///< One channel below the other

    GridView<std::uint8_t> channel(int index) {
        return {cells.view().row(index * part.rows), part.cols, part.rows};
    }
    GridView<const std::uint8_t> channel(int index) const {
        return {cells.view().row(index * part.rows), part.cols, part.rows};
    }
};

/// Between a pixel and those to its right and below, with weights out of 256. It rounds once.
constexpr std::uint8_t interpolated(const std::uint8_t* first, int stride, int across, int down) {
    const int right = across > 0 ? 1 : 0;
    const std::uint8_t* const below = first + (down > 0 ? stride : 0);
    const int upper = first[0] * (256 - across) + first[right] * across;
    const int lower = below[0] * (256 - across) + below[right] * across;
    return static_cast<std::uint8_t>((upper * (256 - down) + lower * down + 32768) >> 16);
}

/// An affine map from the pixels of one image to places in another. A pixel's centre is at 0.5.
struct Placement {
    GridOffset origin;
    GridOffset per_col{1, 0};
    GridOffset per_row{0, 1};

    constexpr GridOffset operator()(double col, double row) const {
        return {origin.cols + col * per_col.cols + row * per_row.cols,
                origin.rows + col * per_col.rows + row * per_row.rows};
    }

    /// Turns clockwise about `centre`, which `middle` is put on, with pixels of a `size`.
    static Placement turned(GridOffset middle, GridOffset centre, double degrees, double size = 1);
};

class Pyramid {
public:
    /// Makes the copies that shrinking by up to `most_scale` takes.
    Pyramid(Image image, double most_scale);

    const Image& operator[](int halvings) const { return images_.at(halvings); }
    int size() const { return static_cast<int>(images_.size()); }

    /// Returns which copy to interpolate, to shrink by `scale`.
    int halvings_for(double scale) const;

    /// Fills `to` by bilinear interpolation. Beyond the part that is held, its edges go on.
    void sample(Placement placement, Image& to) const;

private:
    std::vector<Image> images_;
};

}  // namespace terracast::kernels::detection
