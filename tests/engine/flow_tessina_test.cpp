#include <gmock/gmock.h>

#include <numbers>

#include "tests/support/back_ends.hpp"
#include "tests/support/flow_runs.hpp"
#include "tests/support/test_data.hpp"

namespace terracast::test {
namespace {

class Tessina : public OnEveryBackEnd {
protected:
    void SetUp() override {
        OnEveryBackEnd::SetUp();
        if (!IsSkipped()) require_test_data();
    }

    std::string folder = data_file("flow");
};
TERRACAST_ON_EVERY_BACK_END(Tessina);

TEST_P(Tessina, HasThePublishedResultAfter4000Steps) {
    const reference::Flow flow = Slide::tessina(folder).run(kernels::FlowRule{}, 4000, device());
    EXPECT_EQ(printed_md5(flow.thickness), tessina_md5);
    EXPECT_FALSE(flow.rest);
    EXPECT_THAT(flow.thickness.view().cells(),
                testing::Pointwise(testing::DoubleNear(1e-9),
                                   read_doubles(folder + "/tessina_ref_h4000.tif").view().cells()));
}

TEST_P(Tessina, StandsStillWithFriction) {
    std::vector<kernels::FlowRule> rules;
    for (const double degrees : {6, 10, 15}) {
        rules.push_back({.least_drop = 10 * std::tan(degrees * std::numbers::pi / 180)});
    }
    const std::vector<reference::Flow> flows = Slide::tessina(folder).run(rules, 10'000, device());
    EXPECT_EQ(flows[0].rest, 5976);
    EXPECT_EQ(flows[1].rest, 2337);
    EXPECT_EQ(flows[2].rest, 143);
}

}  // namespace
}  // namespace terracast::test
