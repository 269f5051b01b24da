#include <algorithm>
#include <numeric>
#include <vector>

#include "kernels/core/gpu/cuda.hpp"
#include "kernels/core/mirror.hpp"
#include "tests/support/back_ends.hpp"

namespace terracast::kernels {
extern const cuda::Fatbin kernels_parallel_fatbin;
}

namespace terracast::test {
namespace {

constexpr int threads = 128;  // As in parallel_cuda.cu.

class ParallelOnCuda : public OnCuda {
protected:
    /// Runs `kernel` on a copy of `values`, and returns what it left there.
    template <class T>
    static std::vector<T> after(std::string_view kernel, int blocks, std::vector<T> values) {
        const kernels::Mirror<T> on_gpu(Device{0}, std::span(values));
        on_gpu.send();
        const cuda::Stream stream;
        cuda::Kernel<T*>({&kernels::kernels_parallel_fatbin, kernel})
            .launch(blocks, {threads}, stream, on_gpu.view().data);
        stream.wait();
        on_gpu.fetch();
        return values;
    }

    static std::vector<int> scrambled(int count) {
        std::vector<int> values(count);
        for (int index = 0; index < count; ++index) values[index] = index * index % 97 - 20;
        return values;
    }
};

TEST_F(ParallelOnCuda, EveryLaneGetsTheSumByHalving) {
    std::vector<double> values(threads);
    for (int index = 0; index < threads; ++index) values[index] = 1.0 / (1 + index * index % 97);
    const std::vector<double> sums = after("reduce_warps", 1, values);
    for (int first = 0; first < threads; first += 32) {
        for (int gap = 16; gap > 0; gap /= 2) {
            for (int lane = first; lane < first + gap; ++lane) values[lane] += values[lane + gap];
        }
        for (int lane = first; lane < first + 32; ++lane) EXPECT_EQ(sums[lane], values[first]);
    }
}

TEST_F(ParallelOnCuda, ScanIsTheStandardOne) {
    const std::vector<int> values = scrambled(threads + 1);
    std::vector<int> expected(values.size());
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), 0);
    EXPECT_EQ(after("scan_block", 1, values), expected);
}

TEST_F(ParallelOnCuda, CompactLeavesNoGap) {
    constexpr int blocks = 40;
    std::vector<int> expected{0};
    for (int number = 0; number < blocks * threads; ++number) {
        expected.insert(expected.end(), number % 3, number);
    }
    expected[0] = static_cast<int>(expected.size()) - 1;
    std::vector<int> list = after("append_numbers", blocks, std::vector<int>(expected.size()));
    std::sort(list.begin() + 1, list.end());
    EXPECT_EQ(list, expected);
}

TEST_F(ParallelOnCuda, SortIsTheStandardOne) {
    std::vector<int> values = scrambled(2 * threads);
    const std::vector<int> sorted = after("sort_block", 1, values);
    std::ranges::sort(values);
    EXPECT_EQ(sorted, values);
}

}  // namespace
}  // namespace terracast::test
