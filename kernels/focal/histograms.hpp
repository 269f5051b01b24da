// What a sliding window keeps of the ranks that it holds. Both classes add and remove a rank in
// far less time than it takes to look at the whole window.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace terracast::kernels {

/// A set of distinct ranks, as bits. It looks for the nth from where it found the last, since
/// neighbouring windows have nearly the same median.
class RankSet {
public:
    explicit RankSet(std::size_t ranks) : words_(ranks / 64 + 1) {}

    int size() const { return size_; }

    /// `change` is 1 to add the rank, and -1 to remove it.
    void update(int rank, int change) {
        words_[rank / 64U] ^= std::uint64_t{1} << (rank % 64U);
        size_ += change;
        below_ += rank / 64U < word_ ? change : 0;
    }

    /// Returns the rank that has `n` lower ones in the set.
    int nth(int n) {
        while (below_ > n) below_ -= std::popcount(words_[--word_]);
        while (below_ + std::popcount(words_[word_]) <= n) below_ += std::popcount(words_[word_++]);
        std::uint64_t bits = words_[word_];
        for (int skipped = below_; skipped < n; ++skipped) bits &= bits - 1;
        return static_cast<int>(word_ * 64) + std::countr_zero(bits);
    }

private:
    std::vector<std::uint64_t> words_;
    int size_ = 0;
    unsigned word_ = 0;
    int below_ = 0;  ///< The members in the words before `word_`.
};

/// A tournament tree: finds the class with the highest score, or the lowest of several such.
class Tournament {
public:
    explicit Tournament(std::size_t classes)
        : leaves_(std::bit_ceil(classes)), nodes_(2 * leaves_) {}

    void set(int member, std::uint32_t score) {
        std::size_t node = leaves_ + member;
        std::uint64_t best =
            score == 0 ? 0 : std::uint64_t{score} << 32 | ~static_cast<std::uint32_t>(member);
        for (; node > 0 && nodes_[node] != best; node /= 2) {
            nodes_[node] = best;
            best = std::max(best, nodes_[node ^ 1]);
        }
    }

    int winner() const { return static_cast<int>(~static_cast<std::uint32_t>(nodes_[1])); }

private:
    std::size_t leaves_;
    std::vector<std::uint64_t> nodes_;
};

}  // namespace terracast::kernels
