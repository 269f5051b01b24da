// Runs one test source on CUDA and on every instruction set that this CPU has.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

#include "kernels/core/device.hpp"

namespace terracast::test {

struct BackEnd {
    std::string name;
    Device device;
    std::int64_t instruction_set = 0;  ///< One of Highway's targets, or 0 for the best.
    bool fuses_multiply_add = true;

    friend std::ostream& operator<<(std::ostream& out, const BackEnd& back_end) {
        return out << back_end.name;
    }
};

std::vector<BackEnd> all_back_ends();

std::vector<BackEnd> cpu_back_ends();

/// Why CUDA cannot run here, or nothing if it can.
std::string reason_to_skip_cuda();

/// Skips its tests where CUDA cannot run.
class OnCuda : public testing::Test {
protected:
    void SetUp() override;
};

class OnEveryBackEnd : public testing::TestWithParam<BackEnd> {
protected:
    void SetUp() override;
    void TearDown() override;

    static Device device() { return GetParam().device; }
};

#define TERRACAST_ON_EVERY_BACK_END(Suite)                                                 \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(terracast::test::all_back_ends()), \
                             testing::PrintToStringParamName())

}  // namespace terracast::test
