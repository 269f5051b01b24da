// tests/python/test_track_objects.py has real series, and trackpy's tracks.
#include "tests/reference/tracking.hpp"

#include <gmock/gmock.h>

#include "kernels/tracking/objects.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/terrains.hpp"
#include "tests/support/walkers.hpp"

namespace terracast::test {
namespace {

namespace tracking = kernels::tracking;
using testing::ElementsAre;

/// Waves and noise, with a void and some single ones.
reference::Frame speckled(Cell size, int seed, bool wraps) {
    std::mt19937 random(seed);
    reference::Frame frame{size.col, size.row, {}, wraps};
    for (int row = 0; row < size.row; ++row) {
        for (int col = 0; col < size.col; ++col) {
            const double value = 40 * std::sin(col / 5.0 + seed) * std::cos(row / 7.0) +
                                 static_cast<double>(random() % 128) - 64;
            const bool is_void = (col / 9 == 2 && row / 6 == 3) || random() % 300 == 0;
            frame.cells.push_back(is_void ? nodata : static_cast<float>(value));
        }
    }
    return frame;
}

/// Negates the result for dark objects.
reference::Frame filtered(const reference::Frame& frame, const tracking::Segmentation& rule) {
    reference::Frame result = frame.blurred(rule.smoothing.across[0], rule.smoothing.down[0]);
    const reference::Frame background =
        frame.blurred(rule.background.across[0], rule.background.down[0]);
    for (std::size_t index = 0; index < frame.cells.size(); ++index) {
        if (!rule.background.is_zero()) result.cells[index] -= background.cells[index];
        if (rule.is_dark) result.cells[index] *= -1;
    }
    return result;
}

/// Returns the middle of the widest gap between the values from 2 to 4, so that rounding decides no
/// cell.
float clear_threshold(std::span<const reference::Frame> frames) {
    std::vector<double> values{2, 4};
    for (const reference::Frame& frame : frames) {
        std::ranges::copy_if(frame.cells, std::back_inserter(values),
                             [](double each) { return each > 2 && each < 4; });
    }
    std::ranges::sort(values);
    std::size_t widest = 1;
    for (std::size_t index = 2; index < values.size(); ++index) {
        if (values[index] - values[index - 1] > values[widest] - values[widest - 1]) widest = index;
    }
    return static_cast<float>(std::midpoint(values[widest - 1], values[widest]));
}

std::vector<int> labels_of(const tracking::LabelledFrame& frame, Cell size) {
    std::vector<int> labels(std::size_t{1} * size.col * size.row, -1);
    for (const auto& [row, cols, object] : frame.runs) {
        std::fill_n(&labels[row * size.col + cols.first], cols.size(), object);
    }
    return labels;
}

class Labelling : public OnEveryBackEnd {
protected:
    static std::vector<tracking::LabelledFrame> labelled(std::span<const reference::Frame> frames,
                                                         const tracking::Segmentation& rule,
                                                         int strip_rows, int min_cells = 1) {
        const Span all{0, frames.front().rows};
        const int cols = frames.front().cols;
        tracking::RunFinder finder(rule, device());
        std::vector<std::vector<tracking::CellRun>> runs(frames.size());
        for (int row = 0; row < all.end; row += strip_rows) {
            const Span held = overlap({row - rule.halo(), row + strip_rows + rule.halo()}, all);
            std::vector<float> cells;
            for (const reference::Frame& frame : frames) {
                for (int index = held.first * cols; index < held.end * cols; ++index) {
                    cells.push_back(static_cast<float>(frame.cells[index]));
                }
            }
            const kernels::Mirror<const float> mirror(
                device(),
                GridView<const float>{cells.data(), cols, static_cast<int>(cells.size()) / cols});
            finder.find({mirror.view(), held, overlap({row, row + strip_rows}, all), all.end});
            for (auto frame = runs.begin(); const auto& strip : finder.fetch()) {
                append_strip(*frame++, strip, rule);
            }
        }
        std::vector<tracking::LabelledFrame> found;
        found.reserve(runs.size());
        for (const auto& each : runs) {
            found.push_back(
                objects_of(each, rule, cols, min_cells, [](Cell cell) { return 10.0 + cell.row; }));
        }
        return found;
    }
};
TERRACAST_ON_EVERY_BACK_END(Labelling);

TEST_P(Labelling, AgreesWithAFloodFillInAnyStrips) {
    for (const Cell size : {Cell{131, 150}, {64, 9}, {1, 40}, {37, 1}, {3, 2}}) {
        for (int variant = 0; variant < 12; ++variant) {
            tracking::Segmentation rule{.is_dark = variant % 4 == 1,
                                        .joins_corners = variant % 2 == 0,
                                        .wraps = variant % 4 >= 2};
            if (variant >= 4) rule.smoothing = {{1.3}, {0.6}};
            if (variant >= 8) rule.background = {{5}, {3.2}};
            const std::vector frames{speckled(size, 1, rule.wraps), speckled(size, 2, rule.wraps)};
            const std::vector values{filtered(frames[0], rule), filtered(frames[1], rule)};
            const float threshold = clear_threshold(values);
            rule.threshold = rule.is_dark ? -threshold : threshold;
            for (const int strip_rows : {size.row, 1 + variant * variant}) {
                const int min_cells = 1 + variant % 3;
                const std::vector<tracking::LabelledFrame> found =
                    labelled(frames, rule, strip_rows, min_cells);
                for (const int frame : {0, 1}) {
                    ASSERT_EQ(labels_of(found[frame], size),
                              flood_filled(values[frame], threshold, rule.joins_corners, min_cells))
                        << size.col << " columns, variant " << variant << ", strips of "
                        << strip_rows;
                }
            }
        }
    }
}

TEST_P(Labelling, ACombOfManyLinesIsOneObject) {
    constexpr Cell size{201, 900};
    reference::Frame comb{size.col, size.row};
    for (int index = 0; index < size.col * size.row; ++index) {
        const int col = index % size.col;
        comb.cells.push_back(
            col % 2 == 0 || index / size.col == (col % 4 == 1 ? size.row - 1 : 0) ? 1 : 0);
    }
    const std::vector<tracking::Blob> objects =
        labelled({{comb}}, {.threshold = 1, .joins_corners = false}, size.row).front().objects;
    ASSERT_EQ(objects.size(), 1);
    EXPECT_EQ(objects[0].cells, 101 * size.row + 100);
}

TEST_P(Labelling, MeasuresObjectsAlsoAcrossTheSeam) {
    constexpr double x = nodata;
    const reference::Frame frame{8, 5, {0, 0, 0, 0, 0, 0, 0, 0,  //
                                        5, 0, 0, 3, 9, 0, 0, 7,  //
                                        0, 0, 0, 0, 6, 0, 0, 3,  //
                                        0, 0, 0, 0, 0, x, 0, 0,  //
                                        0, 4, 0, 0, 0, 0, 0, 0}};
    const auto rows_of = [](const tracking::Blob& each) {
        return std::tuple(each.cells, each.box, std::round(6 * each.centroid.cols),
                          std::round(6 * each.centroid.rows), each.area, each.mean, each.peak,
                          each.is_clipped);
    };
    const std::vector<tracking::Blob> objects =
        labelled({{frame}}, {.threshold = 3, .wraps = true}, 2).front().objects;
    ASSERT_EQ(objects.size(), 3);
    EXPECT_EQ(rows_of(objects[0]), std::tuple(3, Window{7, 1, 2, 2}, 47, 11, 34, 5, 7, false));
    EXPECT_EQ(rows_of(objects[1]), std::tuple(3, Window{3, 1, 2, 2}, 25, 11, 34, 6, 9, true));
    EXPECT_EQ(rows_of(objects[2]), std::tuple(1, Window{1, 4, 1, 1}, 9, 27, 14, 4, 4, true));
}

TEST(Assignment, IsTheBestOfAll) {
    Dice dice(3);
    Progress progress;
    for (int trial = 0; trial < 3000; ++trial) {
        tracking::Candidates candidates{1 + trial % 8};
        std::vector costs(1 + trial / 8 % 9, std::vector<double>(candidates.objects, HUGE_VAL));
        const int unlinked = trial % 3 == 0 ? 4 : 1000;  // The first gives many ties.
        for (std::vector<double>& track : costs) {
            for (int object = 0; object < candidates.objects; ++object) {
                if (dice.below(3) > 0) {
                    candidates.all.push_back({object, track[object] = dice.below(unlinked + 1)});
                }
            }
            candidates.starts.push_back(static_cast<int>(candidates.all.size()));
        }
        const std::vector<int> chosen = optimal_assignment(candidates, unlinked, progress);
        double sum = 0;
        for (std::size_t track = 0; track < costs.size(); ++track) {
            ASSERT_TRUE(chosen[track] < 0 || std::ranges::count(chosen, chosen[track]) == 1);
            sum += chosen[track] < 0 ? unlinked : costs[track][chosen[track]];
        }
        ASSERT_EQ(sum, reference::least_cost(costs, unlinked)) << trial;
    }
}

/// Returns the object before each one of the last frame. Frames are a second apart, and lie on a
/// line.
std::vector<int> last_links(const tracking::Linking& linking,
                            const std::vector<std::vector<double>>& frames) {
    tracking::Linker linker(linking);
    Progress progress;
    std::vector<int> previous;
    for (int frame = 0; frame < std::ssize(frames); ++frame) {
        std::vector<tracking::Sighting> objects;
        for (const double x : frames[frame]) objects.push_back({{x}});
        previous.clear();
        for (const tracking::Link& link : linker.link(frame, frame, objects, progress)) {
            previous.push_back(link.previous);
        }
    }
    return previous;
}

TEST(Linker, NearestIsNotOptimal) {
    EXPECT_THAT(last_links({.max_distance = 4}, {{0, 3}, {2, 5.5}}), ElementsAre(0, 1));
    EXPECT_THAT(last_links({.max_distance = 4, .is_optimal = false}, {{0, 3}, {2, 5.5}}),
                ElementsAre(1, -1));
}

TEST(Linker, NearestGivesTiesToTheOlderTrackAndThenTheLowerObject) {
    const tracking::Linking nearest{.max_distance = 4, .is_optimal = false};
    EXPECT_THAT(last_links(nearest, {{2}, {0, 2}, {1}}), ElementsAre(2));
    EXPECT_THAT(last_links(nearest, {{0}, {1, -1}}), ElementsAre(0, -1));
}

TEST(Linker, TheDistanceHoldsExactlyAndDoesNotGrowOverAGap) {
    EXPECT_THAT(last_links({.max_distance = 4, .max_gap = 1}, {{-2, 20}, {}, {2, 24.001}}),
                ElementsAre(0, -1));
    EXPECT_THAT(last_links({.max_distance = 4, .max_gap = 1}, {{0}, {}, {}, {0}}), ElementsAre(-1));
}

TEST(Linker, PredictsObjectsThatPassEachOther) {
    const std::vector<std::vector<double>> frames{{0, 9}, {3, 6}, {6, 3}};
    EXPECT_THAT(last_links({.max_distance = 4}, frames), ElementsAre(3, 2));
    EXPECT_THAT(last_links({.max_distance = 4, .predicts = true}, frames), ElementsAre(2, 3));
}

TEST(Linker, TheWeightOfOverlapPrefersALikeBox) {
    Progress progress;
    const std::vector<tracking::Sighting> next{{{1}, {10, 0, 2, 2}}, {{-2}, {-2, -9, 20, 20}}};
    for (const double weight : {0, 1}) {
        tracking::Linker linker({.max_distance = 4, .shape_weight = weight});
        linker.link(0, 0, {{{{0}, {0, -9, 20, 20}}}}, progress);
        EXPECT_EQ(linker.link(1, 1, next, progress)[weight > 0 ? 1 : 0].previous, 0);
    }
}

TEST(Linker, FindsTheKnownSharesOfRandomWalkers) {
    const auto dense = walkers_in(126, 1000, 60);
    EXPECT_NEAR(share_found(dense, true), 0.83, 0.015);
    EXPECT_NEAR(share_found(dense, false), 0.74, 0.015);
    const auto sparse = walkers_in(632, 1000, 200);
    EXPECT_NEAR(share_found(sparse, true), 0.992, 0.003);
    EXPECT_NEAR(share_found(sparse, false), 0.986, 0.004);
}

}  // namespace
}  // namespace terracast::test
