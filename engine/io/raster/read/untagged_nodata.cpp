#include "engine/io/raster/read/untagged_nodata.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace terracast::io {

namespace {

// Half precision stores -9999 as -10000.
constexpr std::array usual_markers{-999.F,   -999.9F,  -9999.F,  -9999.9F,  -10000.F,
                                   -32767.F, -32768.F, -99999.F, -999999.F, 9999.F,
                                   32767.F,  65535.F,  99999.F,  999999.F};
constexpr float tallest_relief = 30'000;  // metres; Olympus Mons is 22 km
constexpr float greatest_radius = 1e7;    // metres; some planets' DEMs count from the centre
constexpr int marker_block = 256;

/// The heights in memory, with the markers in metres.
struct MarkedHeights {
    GridView<const float> first;
    int stride;
    const std::map<float, float>& markers;

    /// True if any height in `part`, other than a marker, is within 25% of `marker`.
    bool lead_to(float marker, Window part) const {
        for (int row = part.row; row < part.end_row(); ++row) {
            const float* const cells = first.data + std::ptrdiff_t{row} * stride + part.col;
            if (std::any_of(cells, cells + part.cols, [&](float height) {
                    return std::abs(height - marker) < std::abs(marker) / 4 &&
                           !markers.contains(height);
                })) {
                return true;
            }
        }
        return false;
    }
};

}  // namespace

bool is_usual_marker(double stored) {
    constexpr std::array ends_of_integers{-0x1p31, 1 - 0x1p31, 0x1p31 - 1, 0x1p32 - 1};
    constexpr double least_fill = 9e18;  // The ends of 64-bit types, and climate models' 1e20.
    if (std::abs(stored) > least_fill) return std::isfinite(stored);
    return std::ranges::count(ends_of_integers, stored) > 0 ||
           std::ranges::count(usual_markers, static_cast<float>(stored)) > 0;
}

bool may_mark_voids(float stored) {
    return std::ranges::count(usual_markers, stored) > 0 || std::abs(stored) > tallest_relief;
}

bool is_doubtful_height(float stored, const StoredValues& values) {
    const float metres = values.in_metres(stored);
    return metres > tallest_relief && metres <= greatest_radius &&
           std::ranges::count(usual_markers, stored) == 0;
}

std::set<float> UntaggedNodata::blank_out(GridView<float> heights, int stride, Window window,
                                          Window raster, const StoredValues& values,
                                          const Read& read) {
    std::map<float, float> markers;  // Maps each marker in metres to its stored value.
    for (const float stored : usual_markers) markers[values.in_metres(stored)] = stored;
    const float least_low = values.in_metres(-999);
    const float least_high = values.in_metres(9999);
    const auto [ordinary_from, ordinary_to] = std::minmax(least_low, least_high);

    const auto is_ground = [&](float marker, Cell cell) {
        if (std::abs(marker) > tallest_relief) return false;
        const Cell block{cell.col / marker_block, cell.row / marker_block};
        const auto [known, is_new] = is_ground_.try_emplace({block.col, block.row, marker});
        if (!is_new) return known->second;
        const Window around = overlap(
            Window{block.col * marker_block, block.row * marker_block, marker_block, marker_block}
                .grown(16),
            raster);
        const Window at_hand = overlap(around, window);
        known->second =
            MarkedHeights{heights, stride, markers}.lead_to(marker, window.local(at_hand));
        if (!known->second && at_hand != around) {
            const Grid<float> all = read(around);
            known->second = MarkedHeights{all.view(), all.cols(), markers}.lead_to(
                marker, around.local(around));
        }
        return known->second;
    };

    std::set<float> found;
    for (int row = 0; row < window.rows; ++row) {
        float last_void = nodata;  // Markers come in runs, so judge a run once per block.
        for (int col = 0; col < window.cols; ++col) {
            float& height = heights.data[std::ptrdiff_t{row} * stride + col];
            if ((window.col + col) % marker_block == 0) last_void = nodata;
            const bool is_impossible = height < -tallest_relief || height > greatest_radius;
            if (!is_impossible && !(height <= ordinary_from || height >= ordinary_to)) continue;
            if (height != last_void) {
                const auto marker = markers.find(height);
                if (!is_impossible && (marker == markers.end() ||
                                       is_ground(height, {window.col + col, window.row + row}))) {
                    continue;
                }
                if (found.size() < 4) found.insert(values.as_stored(height));
            }
            last_void = std::exchange(height, nodata);
        }
    }
    return found;
}

}  // namespace terracast::io
