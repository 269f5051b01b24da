// tests/python/test_detect_objects.py compares the windows with OpenCV's.
#include "tests/reference/detection.hpp"

#include <gmock/gmock.h>

#include "kernels/core/cutting.hpp"
#include "kernels/detection/boosting.hpp"
#include "kernels/detection/matching.hpp"
#include "kernels/detection/scan.hpp"
#include "tests/support/back_ends.hpp"

namespace terracast::test {
namespace {

namespace detection = kernels::detection;

/// Blobs and noise, with a dull corner.
detection::Image speckled(Cell size, Window part, int channels) {
    detection::Image image(size, part, channels);
    for (int channel = 0; channel < channels; ++channel) {
        for_each_cell(image.channel(channel), part, [&](Cell cell, std::uint8_t& pixel) {
            const double wave = std::sin(cell.col / (3.1 + channel) + std::sin(cell.row / 7.3)) *
                                std::cos(cell.row / 4.7);
            const int noise = (cell.col * 7919 + cell.row * cell.row * 104'729 + channel) % 41;
            pixel = static_cast<std::uint8_t>(
                cell.col < 45 && cell.row < 40 ? 90 : 105 + 100 * wave + noise);
        });
    }
    return image;
}

struct Trial {
    Cell window;
    int channels = 1;
    int splits = 1;
    bool has_tilted = false;
    bool is_lbp = false;
};

detection::Split random_split(const Trial& trial, detection::Dice& dice) {
    detection::Split split{.feature = {.is_tilted = trial.has_tilted && dice.below(2) == 0,
                                       .channel = dice.below(trial.channels)},
                           .threshold = static_cast<float>(dice.between(-0.02, 0.02))};
    const int most = std::min(trial.window.col, trial.window.row) / 3;
    const Cell sides{1 + dice.below(most), 1 + dice.below(most)};
    for (int index = 0; index < (trial.is_lbp ? 1 : 2 + dice.below(2)); ++index) {
        const int room = trial.is_lbp ? 3 * most : 2 * most;
        const Cell corner{dice.below(trial.window.col - room + 1) + (trial.is_lbp ? 0 : most),
                          dice.below(trial.window.row - room + 1)};
        split.feature.rectangles.at(index) = {{corner.col, corner.row, sides.col, sides.row},
                                              std::array{-1.0F, 1.0F, 0.01F}.at(index)};
    }
    for (std::int32_t& word : split.codes) {
        word = static_cast<std::int32_t>(dice.between(-0x1p31, 0x1p31));
    }
    for (detection::Branch& branch : split.branches) {
        branch.leaf = static_cast<float>(dice.between(-1, 1));
    }
    return split;
}

detection::Cascade random_cascade(const Trial& trial) {
    detection::Dice dice(5);
    detection::Cascade cascade{trial.window, trial.is_lbp, trial.channels};
    for (const int count : {3, 5, 9, 40}) {
        detection::Stage& stage = cascade.stages.emplace_back(
            detection::Stage{{}, -0.3F * std::sqrt(static_cast<float>(count))});
        while (std::ssize(stage.trees) < count) {
            detection::Tree& tree = stage.trees.emplace_back();
            for (int index = 1; index <= trial.splits; ++index) {
                tree.push_back(random_split(trial, dice));
                stage.threshold += (tree.back().branches[0].leaf + tree.back().branches[1].leaf) /
                                   static_cast<float>(2 * trial.splits);
                if (index < trial.splits) tree.back().branches.at(dice.below(2)) = {index};
            }
        }
    }
    return cascade;
}

std::vector<reference::Round> rounds_of(const detection::Cascade& cascade) {
    std::vector<reference::Round> rounds;
    for (const detection::Stage& stage : cascade.stages) {
        rounds.push_back({{}, stage.threshold});
        for (const detection::Tree& tree : stage.trees) {
            std::vector<reference::Question>& questions = rounds.back().trees.emplace_back();
            for (const auto& [feature, threshold, codes, branches] : tree) {
                reference::Question& question = questions.emplace_back(
                    reference::Question{{},
                                        feature.is_tilted,
                                        feature.channel,
                                        threshold,
                                        {},
                                        {branches[0].split, branches[1].split},
                                        {branches[0].leaf, branches[1].leaf}});
                for (const auto [cells, weight] : feature.rectangles) {
                    question.patches.push_back(
                        {cells.col, cells.row, cells.cols, cells.rows, weight});
                }
                for (int code = 0; cascade.is_lbp && code < 256; ++code) {
                    question.patterns.push_back((codes.at(code / 32) >> code % 32 & 1) != 0);
                }
            }
        }
    }
    return rounds;
}

class Scan : public OnEveryBackEnd {
protected:
    Progress progress_;
};
TERRACAST_ON_EVERY_BACK_END(Scan);

TEST_P(Scan, AgreesWithTheReference) {
    constexpr Cell size{173, 121};
    const Window all{0, 0, size.col, size.row};
    const std::vector<detection::Level> levels{{1, 2},    {1.37F, 2}, {2, 1},
                                               {2.3F, 1}, {1.1F, 4},  {1, 8}};
    // The last two need a patch beyond a GPU's shared memory.
    for (const Trial trial : {Trial{{24, 24}},
                              {{18, 14}, 1, 3, true},
                              {{15, 19}, 1, 2, false, true},
                              {{12, 12}, 2},
                              {{20, 20}, 4},
                              {{61, 33}, 1, 1, true}}) {
        const detection::Cascade cascade = random_cascade(trial);
        const detection::Pyramid image(speckled(size, all, trial.channels), 1);
        for (const bool skips : {false, true}) {
            // The steps of training need larger patches, so they go apart.
            const std::span some = std::span(levels).first(skips ? 4 : 6);
            const std::vector<detection::Hit> found =
                scan(cascade, image, {some, all, skips}, device(), progress_).found;
            auto hit = found.begin();
            for (int index = 0; const detection::Level level : some) {
                std::vector<reference::Picture> channels;
                for (int channel = 0; channel < trial.channels; ++channel) {
                    const auto cells = image[0].channel(channel).cells();
                    channels.push_back(
                        reference::Picture{size.col, size.row, {cells.begin(), cells.end()}}
                            .resized(static_cast<int>(std::lrint(size.col / level.scale)),
                                     static_cast<int>(std::lrint(size.row / level.scale))));
                }
                for (const auto [x, y, score] :
                     reference::sightings_in(channels, rounds_of(cascade), trial.window.col,
                                             trial.window.row, level.step, skips)) {
                    ASSERT_NE(hit, found.end());
                    ASSERT_EQ(std::tuple(hit->level, hit->cells.col, hit->cells.row),
                              std::tuple(index, level.grown(x), level.grown(y)))
                        << trial.window.col;
                    ASSERT_NEAR(hit++->score, score, 1e-5);
                }
                ++index;
            }
            EXPECT_EQ(hit, found.end());
            EXPECT_GT(found.size(), 20) << trial.window.col;
        }
    }
}

TEST_P(Scan, PartsOfAnImageGiveTheWindowsOfTheWhole) {
    constexpr Cell size{401, 333};
    const Window all{0, 0, size.col, size.row};
    for (const int channels : {1, 4}) {
        const detection::Cascade cascade = random_cascade({{14, 18}, channels});
        const std::vector<detection::Level> levels =
            detection::levels_for(cascade.window, size, 1.3, 0, 120);
        const auto windows_in = [&](Tiling tiles, Device where) {
            std::vector<std::tuple<int, int, int, float>> windows;
            for (int index = 0; index < tiles.size(); ++index) {
                const Window part =
                    overlap(tiles[index].grown(halo_of(cascade.window, levels)), all);
                for (const detection::Hit& hit :
                     scan(cascade, {speckled(size, part, channels), levels.back().scale},
                          {levels, tiles[index]}, where, progress_)
                         .found) {
                    windows.emplace_back(hit.level, hit.cells.col, hit.cells.row, hit.score);
                }
            }
            std::ranges::sort(windows);
            return windows;
        };
        const auto whole = windows_in({all, size.col, size.row}, {});
        EXPECT_GT(whole.size(), 1000);
        EXPECT_TRUE(windows_in({all, 131, 77}, device()) == whole);
    }
}

TEST_P(Scan, KeepsEveryWindowOrSaysThatThereAreTooMany) {
    constexpr Cell size{1500, 1100};
    const Window all{0, 0, size.col, size.row};
    const detection::Cascade cascade{{4, 4}, false, 1, {{{{detection::Split{}}}, -1}}};
    const detection::Pyramid image(speckled(size, all, 1), 1);
    const std::array<detection::Level, 1> levels{{{1, 2}}};
    const detection::Hits hits = scan(cascade, image, {levels, all}, device(), progress_);
    EXPECT_EQ(hits.windows, 749 * 549);
    EXPECT_EQ(std::ssize(hits.found) + hits.dull, hits.windows);
    EXPECT_GT(hits.found.size(), 1 << 18);
    EXPECT_GT(scan(cascade, image, {levels, all, false, 1000}, device(), progress_).found.size(),
              1000);
}

TEST(Boxes, MergeAroundTheBestWindow) {
    Progress progress;
    const std::vector<detection::Object> objects = detection::merged({{{11, 10, 10, 10}, 2},
                                                                      {{10, 10, 10, 10}, 3},
                                                                      {{15, 10, 10, 10}, 1},
                                                                      {{19, 10, 10, 10}, 0.5},
                                                                      {{10, 10, 200, 200}, 0}},
                                                                     -1, 0.5, 0.15, progress);
    ASSERT_EQ(objects.size(), 3);
    EXPECT_EQ(std::tuple(objects[0].box.x, objects[0].score, objects[0].windows),
              std::tuple(10.5, 7.0F, 2));
    EXPECT_EQ(std::tuple(objects[1].box.x, objects[1].score), std::tuple(19, 1.5F));
    EXPECT_EQ(objects[2].box.width, 200);
}

TEST(Boxes, TheIndexFindsAllThatTouch) {
    detection::Dice dice(2);
    std::vector<detection::Box> boxes(400);
    for (detection::Box& box : boxes) {
        const double side = dice.below(9) == 0 ? 0 : std::exp(dice.between(-2, 5));
        box = {dice.between(-99, 99), dice.between(-99, 99), side, side * dice.between(0.3, 3)};
    }
    const detection::BoxIndex index(
        boxes.size(), [&](std::size_t each) -> const detection::Box& { return boxes[each]; });
    for (const detection::Box& box : boxes) {
        int count = 0;
        index.for_each_touching(box, [&](std::size_t /*each*/, double /*overlap*/) { ++count; });
        ASSERT_EQ(count, std::ranges::count_if(boxes, [&](const detection::Box& other) {
                      return overlap_of(box, other) > 0;
                  }));
    }
}

}  // namespace
}  // namespace terracast::test
