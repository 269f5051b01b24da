#include "kernels/core/parallel.hpp"

#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "tests/support/terrains.hpp"

namespace terracast::test {
namespace {

class Parallel : public testing::TestWithParam<int> {
protected:
    static std::vector<int> digits() {
        Dice dice(GetParam());
        std::vector<int> values(GetParam());
        std::ranges::generate(values, [&] { return dice.below(10); });
        return values;
    }
};

INSTANTIATE_TEST_SUITE_P(, Parallel, testing::Values(0, 1, 16'384, 16'385, 100'003));

TEST_P(Parallel, ReduceHasTheBitsOfAPlainLoop) {
    const auto term = [](int index) { return 1.0F / static_cast<float>(index + 3); };
    float plain = 0.5F;
    for (int index = 0; index < GetParam(); ++index) plain += term(index);
    for (const int threads : {1, 2}) {
        EXPECT_EQ(tbb::task_arena(threads).execute(
                      [&] { return parallel::reduce(GetParam(), 0.5F, term); }),
                  plain);
    }
}

TEST_P(Parallel, ScanIsTheStandardOne) {
    std::vector<int> values = digits();
    std::vector<int> expected(values.size());
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), 0);
    const int total = std::reduce(values.begin(), values.end());
    EXPECT_EQ(parallel::exclusive_scan(std::span(values)), total);
    EXPECT_EQ(values, expected);
}

TEST_P(Parallel, CompactKeepsTheOrder) {
    const std::vector<int> values = digits();
    std::vector<int> expected;
    for (int index = 0; index < GetParam(); ++index) {
        if (values[index] < 3) expected.push_back(index);
    }
    EXPECT_EQ(parallel::compact(GetParam(), [&](int index) { return values[index] < 3; }),
              expected);
}

TEST_P(Parallel, SortIsStable) {
    const std::vector<int> values = digits();
    const auto key = [&](std::size_t index) { return values[index]; };
    std::vector<std::size_t> expected(values.size());
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::stable_sort(expected, {}, key);
    EXPECT_EQ(parallel::sorted_indices(values.size(), key), expected);
    EXPECT_EQ(parallel::sorted<std::size_t>(expected, key), expected);
}

}  // namespace
}  // namespace terracast::test
