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

/// CUDA, and the CPU at its best.
std::vector<BackEnd> all_devices();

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

    /// For a suite on every device: returns what `run` gives on each of its instruction sets. So
    /// a slow reference is computed once for all.
    template <class Run>
    static auto on_each_instruction_set(const Run& run) {
        std::vector<decltype(run())> results;
        for (const BackEnd& back_end : device().gpu ? std::vector{GetParam()} : cpu_back_ends()) {
            SCOPED_TRACE(back_end.name);
            use(back_end);
            results.push_back(run());
        }
        use(GetParam());
        return results;
    }

private:
    static void use(const BackEnd& back_end);
};

#define TERRACAST_ON_EVERY_BACK_END(Suite)                                                 \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(terracast::test::all_back_ends()), \
                             testing::PrintToStringParamName())

#define TERRACAST_ON_EVERY_DEVICE(Suite)                                                 \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(terracast::test::all_devices()), \
                             testing::PrintToStringParamName())

}  // namespace terracast::test
