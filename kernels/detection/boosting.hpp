// Gentle AdaBoost (Friedman, Hastie and Tibshirani 2000), with stumps on random Haar features.
#pragma once

#include <random>

#include "kernels/core/progress.hpp"
#include "kernels/detection/cascade.hpp"
#include "kernels/detection/image.hpp"

namespace terracast::kernels::detection {

/// Random numbers that are the same with any standard library, as its distributions are not.
class Dice {
public:
    explicit Dice(unsigned seed) : bits_(seed) {}

    int below(std::size_t count) { return static_cast<int>(std::uint64_t{bits_()} * count >> 32); }
    double between(double low, double high) {
        return low + (high - low) * 0x1p-32 * static_cast<double>(bits_());
    }

    /// Moves a random choice of up to `count` values to the front, and returns them.
    template <class T>
    std::span<T> choose(std::vector<T>& values, std::size_t count) {
        count = std::min(count, values.size());
        for (std::size_t index = 0; index < count; ++index) {
            std::swap(values[index], values[index + below(values.size() - index)]);
        }
        return {values.data(), count};
    }

private:
    std::mt19937 bits_;
};

/// Windows that are cut out for training, each an Image of the cascade's size.
using Samples = std::vector<Image>;

/// True if a scan would not drop the sample for its lack of contrast.
bool has_contrast(const Image& sample);

class Booster {
public:
    /// Draws the features. The samples, of both kinds, give the ranges of their values. Only the
    /// first `used` positives are learnt from, until use_all().
    Booster(const Samples& positives, std::size_t used, const Samples& negatives, Dice& dice,
            Progress& progress);

    /// Adds stumps until half the negatives fail, with a threshold that 98% of the positives pass.
    /// Later stages have only those.
    Stage rejecting_stage(const Samples& negatives, Progress& progress);

    void use_all() { used_ = has_passed_.size(); }

    /// A long stage, whose sum is the score.
    Stage scoring_stage(const Samples& negatives, Progress& progress);

private:
    static constexpr int bins = 64;

    struct Candidate {
        Feature feature;
        float low = 0;  ///< Where its first bin starts
        float width = 1;
    };

    /// The samples of one kind.
    struct Side {
        Grid<std::uint8_t> bins;  ///< A row for each candidate
        std::vector<float> weights;
        std::vector<float> sums;
    };

    Side binned(const Samples& samples, Progress& progress) const;
    void begin_stage(const Samples& negatives, Progress& progress);
    Tree add_stump(Progress& progress);

    Dice* dice_;
    std::vector<Candidate> candidates_;
    std::vector<int> order_;
    std::array<Side, 2> sides_;     ///< The positives and the negatives
    std::vector<bool> has_passed_;  ///< For each positive
    std::size_t used_;
};

}  // namespace terracast::kernels::detection
