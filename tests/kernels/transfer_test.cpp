#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "kernels/core/mirror.hpp"
#include "tests/support/back_ends.hpp"

namespace terracast::test {
namespace {

class TransferToCUDA : public testing::Test {
protected:
    void SetUp() override {
        if (const std::string reason = reason_to_skip_cuda(); !reason.empty()) {
            GTEST_SKIP() << reason;
        }
    }

    static Device device() { return {0}; }

    /// Large enough for the buffers, with a last piece that is not full. Each test takes
    /// its own `first`, or what another left on the GPU could pass for a piece that never came.
    static Grid<float> whole_metres(int first) {
        Grid<float> heights(2051, 2053);
        for (int index = first; float& height : heights.view().cells()) {
            height = index % 1009 == 0 ? nodata : static_cast<float>(index % 65535 - 32767);
            ++index;
        }
        return heights;
    }

    static void expect_same_bits_there(const Grid<float>& sent) {
        const kernels::Mirror<const float> there(device(), sent.view());
        Grid<float> back(sent.cols(), sent.rows(), 1);
        kernels::copy_from(device(), there.view().data, sent.cols(), back.view());
        EXPECT_TRUE(std::ranges::equal(sent.view().cells(), back.view().cells(), {},
                                       std::bit_cast<int, float>, std::bit_cast<int, float>));
    }
};

TEST_F(TransferToCUDA, CarriesWholeMetresAndNodata) { expect_same_bits_there(whole_metres(0)); }

TEST_F(TransferToCUDA, CarriesWhatSixteenBitsCannotHold) {
    Grid<float> heights = whole_metres(1);
    // Each in a piece of its own.
    for (int row = 5;
         const float value : {0.5F, -0.0F, -32768.F, 32768.F, 3e38F, -infinity, 1e-40F}) {
        heights[{7, row}] = value;
        row += 260;
    }
    expect_same_bits_there(heights);
}

TEST_F(TransferToCUDA, BringsALargeResultBack) {
    Grid<double> sent(1500, 1501);
    for (int index = 0; double& value : sent.view().cells()) value = std::sqrt(index++);
    const std::vector<double> expected(&sent[{}], &sent[{}] + sent.view().size());
    const kernels::Mirror<double> there(device(), sent.view());
    there.send();
    std::ranges::fill(sent.view().cells(), 0);
    there.fetch();
    EXPECT_TRUE(std::ranges::equal(sent.view().cells(), expected));
}

}  // namespace
}  // namespace terracast::test
