#include <gmock/gmock.h>

#include "engine/tools/visibility/viewshed.hpp"
#include "kernels/core/gpu/gpu_memory.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/terrains.hpp"

namespace terracast::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Another program takes the GPU's memory.
class DeviceThatIsFull : public testing::Test {
protected:
    void SetUp() override {
        if (const std::string reason = reason_to_skip_cuda(); !reason.empty()) {
            GTEST_SKIP() << reason;
        }
        ground_ = hills(4000, 4000, 1);
        plain_ = seen_on("cuda");
    }

    void leave_free(std::size_t bytes) {
        for (std::size_t piece = 1 << 30; piece >= 2 << 20; piece /= 2) {
            while (start_gpu(0) >= bytes + piece + (8 << 20)) {
                taken_.push_back(cuda::allocate(0, piece));
            }
        }
    }

    void give_back() { taken_.clear(); }

    Summary seen_on(const std::string& device, const Feedback& feedback = {}) const {
        ViewshedOptions options;
        options.input.raster = {.cells = ground_.view(),
                                .transform = {500'000, 10, 0, 6'700'000, 0, -10},
                                .crs = "EPSG:32633"};
        options.observer = Point{{503'000, 6'698'000}};
        options.observer_height = 500;
        options.device = device;
        options.threads = 1;  // So that `auto` wants the GPU.
        options.output.in_memory = true;
        return viewshed(options, feedback);
    }

    bool is_plain(const Summary& summary) const {
        const auto cells_of = [](const Summary& each) {
            return std::get<GridView<const std::uint8_t>>(
                       std::get<Raster>(each.outputs.at("output")).cells)
                .cells();
        };
        return std::ranges::equal(cells_of(summary), cells_of(plain_));
    }

private:
    Grid<float> ground_;
    Summary plain_;
    std::vector<std::shared_ptr<void>> taken_;
};

TEST_F(DeviceThatIsFull, TakesAViewshedBySectors) {
    leave_free(50'000'000);
    const Summary summary = seen_on("cuda");
    EXPECT_GT(summary.parts.value_or(Summary::Parts{}).all, 1);
    EXPECT_TRUE(is_plain(summary));
}

TEST_F(DeviceThatIsFull, FailsARunThatHasBegunAndTheNextOneWorks) {
    const Feedback takes_it_at_the_start_of_the_work{[&](double share) {
        if (share >= 0.2) leave_free(10'000'000);
        return true;
    }};
    EXPECT_THAT([&] { seen_on("cuda", takes_it_at_the_start_of_the_work); },
                ThrowsMessage<CudaError>(HasSubstr("out of memory")));
    give_back();

    const Summary moved = seen_on("auto", takes_it_at_the_start_of_the_work);
    EXPECT_EQ(moved.device, "cpu");
    EXPECT_THAT(moved.warnings, Contains(HasSubstr("runs on the CPU")));
    EXPECT_TRUE(is_plain(moved));
    give_back();

    const Summary next = seen_on("auto");
    EXPECT_EQ(next.device, "cuda:0");
    EXPECT_TRUE(is_plain(next));
}

}  // namespace
}  // namespace terracast::test
