#include "kernels/detection/boosting.hpp"

#include <numeric>
#include <ranges>

#include "kernels/core/parallel.hpp"
#include "kernels/detection/task.hpp"

namespace terracast::kernels::detection {

namespace {

constexpr std::size_t all_candidates = 4000;

/// Trying more of them for each stump takes longer, and does no better on new ground.
constexpr std::size_t candidates_per_stump = 150;

/// Samples whose features are computed together, in the lanes of the compiler's vectors.
constexpr int chunk_size = 32;

float factor_of(const Image& sample) {
    const Window inner = sample.part.grown(-1);
    int sum = 0;
    std::uint32_t squares = 0;
    for_each_cell(sample.channel(0), sample.part, [&](Cell cell, int pixel) {
        sum += inner.contains(cell) ? pixel : 0;
        squares += inner.contains(cell) ? pixel * pixel : 0;
    });
    return detection::factor_of(static_cast<int>(inner.size()), sum, squares);
}

/// The integral images of a few samples, side by side.
class Chunk {
public:
    using Values = std::array<float, chunk_size>;

    explicit Chunk(std::span<const Image> samples)
        : side_(samples.front().part.cols + 1),
          sums_(std::size_t{1} * samples.front().channels * side_ * side_) {
        for (std::size_t lane = 0; lane < samples.size(); ++lane) {
            factors_.at(lane) = factor_of(samples[lane]);
            for (int channel = 0; channel < samples[lane].channels; ++channel) {
                float along_row = 0;
                for_each_cell(
                    samples[lane].channel(channel), samples[lane].part, [&](Cell cell, int pixel) {
                        along_row = (cell.col > 0 ? along_row : 0) + static_cast<float>(pixel);
                        const int index = index_of(channel, cell.col + 1, cell.row + 1);
                        sums_[index][lane] = sums_[index - side_][lane] + along_row;
                    });
            }
        }
    }

    /// Floats hold these sums exactly.
    Values values_of(const Feature& feature) const {
        Values values{};
        for (const auto& [cells, weight] : feature.rectangles) {
            if (weight == 0) continue;
            const Values* const upper = &sums_[index_of(feature.channel, cells.col, cells.row)];
            const Values* const lower = upper + std::ptrdiff_t{cells.rows} * side_;
            for (std::size_t lane = 0; lane < chunk_size; ++lane) {
                values[lane] += weight * (upper[0][lane] - upper[cells.cols][lane] -
                                          lower[0][lane] + lower[cells.cols][lane]);
            }
        }

        std::ranges::transform(values, factors_, values.begin(), std::multiplies());
        return values;
    }

private:
    int index_of(int channel, int col, int row) const {
        return (channel * side_ + row) * side_ + col;
    }

    int side_;
    std::vector<Values> sums_;
    Values factors_{};
};

/// A plain mean, an edge, a line, a spot or a chequer. All but the first sum to 0 on level pixels.
Feature random_feature(int side, int channels, Dice& dice) {
    constexpr std::array<Cell, 7> patterns{
        {{1, 1}, {2, 1}, {1, 2}, {3, 1}, {1, 3}, {3, 3}, {2, 2}}};
    const Cell parts = patterns.at(dice.below(patterns.size()));
    const auto length = [&](int count) { return 1 + dice.below(side / count); };
    const Cell part{length(parts.col), length(parts.row)};
    const Window whole{dice.below(side + 1 - parts.col * part.col),
                       dice.below(side + 1 - parts.row * part.row), parts.col * part.col,
                       parts.row * part.row};
    const auto at = [&](int col, int row) {
        return Window{whole.col + col * part.col, whole.row + row * part.row, part.col, part.row};
    };
    Feature feature{.rectangles = {{{whole, -1},
                                    {at(parts.col / 2, parts.row / 2),
                                     static_cast<float>(parts.col * parts.row)}}},
                    .channel = dice.below(channels)};
    if (parts == Cell{1, 1}) feature.rectangles[1].weight = 2;
    if (parts == Cell{2, 2}) feature.rectangles = {{{whole, -1}, {at(0, 0), 2}, {at(1, 1), 2}}};
    return feature;
}

struct Stump {
    double gain = -1;
    int candidate = 0;
    int first_right = 0;  ///< The first bin that goes right
    std::array<float, 2> leaves{};
};

template <std::size_t Bins>
std::array<float, Bins> histogram_of(const std::uint8_t* bins, std::span<const float> weights) {
    // Neighbouring samples often share a bin, and would wait for each other.
    std::array<std::array<float, Bins>, 4> parts{};
    std::size_t index = 0;
    for (; index + 4 <= weights.size(); index += 4) {
        for (std::size_t part = 0; part < 4; ++part) {
            parts[part][bins[index + part]] += weights[index + part];
        }
    }
    for (; index < weights.size(); ++index) parts[0][bins[index]] += weights[index];
    for (std::size_t bin = 0; bin < Bins; ++bin) {
        parts[0][bin] += parts[1][bin] + parts[2][bin] + parts[3][bin];
    }
    return parts[0];
}

/// Each leaf is the weighted mean of its side's labels, which gives the least squared error.
Stump best_split(std::span<const float> positive, std::span<const float> negative) {
    const double all_positive = std::accumulate(positive.begin(), positive.end(), 0.0);
    const double all_negative = std::accumulate(negative.begin(), negative.end(), 0.0);
    Stump best;
    double left_weight = 0;
    double left_label = 0;
    for (std::size_t bin = 1; bin < positive.size(); ++bin) {
        left_weight += positive[bin - 1] + negative[bin - 1];
        left_label += positive[bin - 1] - negative[bin - 1];
        const double right_label = all_positive - all_negative - left_label;
        const double left = left_label / (left_weight + 1e-6);
        const double right = right_label / (all_positive + all_negative - left_weight + 1e-6);
        if (const double gain = left * left_label + right * right_label; gain > best.gain) {
            best = {gain,
                    0,
                    static_cast<int>(bin),
                    {static_cast<float>(left), static_cast<float>(right)}};
        }
    }
    return best;
}

}  // namespace

bool has_contrast(const Image& sample) { return factor_of(sample) > 0; }

Booster::Booster(const Samples& positives, std::size_t used, const Samples& negatives, Dice& dice,
                 Progress& progress)
    : dice_(&dice), order_(all_candidates), has_passed_(positives.size(), true), used_(used) {
    std::iota(order_.begin(), order_.end(), 0);
    while (candidates_.size() < all_candidates) {
        candidates_.push_back(
            {random_feature(positives.front().part.cols, positives.front().channels, dice)});
    }
    // The bins span the values of a few hundred samples, but for their extremes.
    std::vector<std::pair<Chunk, std::size_t>> chunks;
    for (const std::span<const Image> side : {std::span(positives), std::span(negatives)}) {
        for (std::size_t index = 0; index < 6; ++index) {
            const std::size_t count = std::min<std::size_t>(chunk_size, side.size());
            chunks.emplace_back(Chunk(side.subspan((side.size() - count) * index / 5, count)),
                                count);
        }
    }
    tbb::parallel_for(std::size_t{0}, all_candidates, [&](std::size_t index) {
        Candidate& candidate = candidates_[index];
        std::vector<float> values;
        for (const auto& [chunk, count] : chunks) {
            std::copy_n(chunk.values_of(candidate.feature).begin(), count,
                        std::back_inserter(values));
        }
        const auto extremes = static_cast<std::ptrdiff_t>(values.size() / 100);
        std::ranges::nth_element(values, values.begin() + extremes);
        candidate.low = values[extremes];
        std::ranges::nth_element(values, values.end() - 1 - extremes);
        candidate.width = std::max((*(values.end() - 1 - extremes) - candidate.low) / bins, 1e-6F);
    });
    sides_[0] = binned(positives, progress);
}

Booster::Side Booster::binned(const Samples& samples, Progress& progress) const {
    const auto count = static_cast<int>(samples.size());
    Side side{{divide_up(count, chunk_size) * chunk_size, static_cast<int>(candidates_.size())},
              std::vector<float>(count),
              std::vector<float>(count)};
    tbb::parallel_for(0, count, chunk_size, [&](int first) {
        const Chunk chunk{std::span(samples).subspan(first, std::min(chunk_size, count - first))};
        for (int row = 0; const Candidate& candidate : candidates_) {
            std::array<std::uint8_t, chunk_size> found{};
            std::ranges::transform(
                chunk.values_of(candidate.feature), found.begin(),
                [low = candidate.low, per_width = 1 / candidate.width](float value) {
                    return static_cast<std::uint8_t>(
                        std::clamp(static_cast<int>((value - low) * per_width), 0, bins - 1));
                });
            std::ranges::copy(found, &side.bins[{first, row++}]);
        }
        progress.poll();
    });
    return side;
}

void Booster::begin_stage(const Samples& negatives, Progress& progress) {
    sides_[1] = binned(negatives, progress);
    std::ranges::fill(sides_[1].weights, 0.5F / static_cast<float>(negatives.size()));
    std::ranges::fill(sides_[0].sums, 0);
    const float each =
        0.5F / static_cast<float>(std::ranges::count(has_passed_ | std::views::take(used_), true));
    for (std::size_t index = 0; index < used_; ++index) {
        sides_[0].weights[index] = has_passed_[index] ? each : 0;
    }
}

Tree Booster::add_stump(Progress& progress) {
    const std::span<const int> tried = dice_->choose(order_, candidates_per_stump);
    const Stump best = parallel::reduce(
        static_cast<int>(tried.size()), Stump{},
        [&](int index) {
            const auto histogram = [&](const Side& side) {
                return histogram_of<bins>(side.bins.view().row(tried[index]), side.weights);
            };
            Stump own = best_split(histogram(sides_[0]), histogram(sides_[1]));
            own.candidate = tried[index];
            return own;
        },
        [](const Stump& a, const Stump& b) { return b.gain > a.gain ? b : a; });

    double total = 0;
    for (float label = 1; Side& side : sides_) {
        const std::array factors{std::exp(-label * best.leaves[0]),
                                 std::exp(-label * best.leaves[1])};
        for (std::size_t index = 0; index < side.weights.size(); ++index) {
            const std::size_t way =
                std::cmp_less(side.bins.view().row(best.candidate)[index], best.first_right) ? 0
                                                                                             : 1;
            side.sums[index] += best.leaves[way];
            total += side.weights[index] *= factors[way];
        }
        label = -1;
    }
    for (Side& side : sides_) {
        // The least weight keeps them clear of denormal numbers.
        for (float& weight : side.weights) {
            weight = weight > 0 ? std::max(static_cast<float>(weight / total), 1e-20F) : 0;
        }
    }
    progress.poll();
    const Candidate& chosen = candidates_[best.candidate];
    return {{.feature = chosen.feature,
             .threshold = chosen.low + static_cast<float>(best.first_right) * chosen.width,
             .branches = {{{0, best.leaves[0]}, {0, best.leaves[1]}}}}};
}

Stage Booster::rejecting_stage(const Samples& negatives, Progress& progress) {
    constexpr std::size_t most_stumps = 40;
    begin_stage(negatives, progress);
    Stage stage;
    const auto passes = [&](float sum) { return sum >= stage.threshold; };
    for (std::size_t left = negatives.size();
         2 * left > negatives.size() && stage.trees.size() < most_stumps;) {
        stage.trees.push_back(add_stump(progress));
        std::vector<float> sums;
        for (std::size_t index = 0; index < used_; ++index) {
            if (has_passed_[index]) sums.push_back(sides_[0].sums[index]);
        }
        const auto lowest_kept = sums.begin() + std::ssize(sums) / 50;
        std::ranges::nth_element(sums, lowest_kept);
        stage.threshold = *lowest_kept;
        left = std::ranges::count_if(sides_[1].sums, passes);
    }
    for (std::size_t index = 0; index < has_passed_.size(); ++index) {
        has_passed_[index] = has_passed_[index] && passes(sides_[0].sums[index]);
    }
    return stage;
}

Stage Booster::scoring_stage(const Samples& negatives, Progress& progress) {
    begin_stage(negatives, progress);
    Stage stage{std::vector<Tree>(200), -1};
    for (Tree& tree : stage.trees) tree = add_stump(progress);
    return stage;
}

}  // namespace terracast::kernels::detection
