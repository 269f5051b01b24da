#include "tests/support/back_ends.hpp"

#include <hwy/targets.h>

namespace terracast::test {

std::vector<BackEnd> all_back_ends() {
    constexpr std::int64_t without_fma = HWY_SSE2 | HWY_SSE4 | HWY_EMU128 | HWY_SCALAR;
    std::vector<BackEnd> back_ends{{.name = "CUDA", .device = {.gpu = 0}}};
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        back_ends.push_back({.name = hwy::TargetName(target),
                             .instruction_set = target,
                             .fuses_multiply_add = (target & without_fma) == 0});
    }
    return back_ends;
}

std::vector<BackEnd> cpu_back_ends() {
    std::vector<BackEnd> back_ends = all_back_ends();
    back_ends.erase(back_ends.begin());
    return back_ends;
}

std::vector<BackEnd> all_devices() { return {all_back_ends().front(), {.name = "CPU"}}; }

std::string reason_to_skip_cuda() {
    try {
        start_gpu(0);
        return {};
    } catch (const CudaError& error) {
        return std::string("CUDA cannot run here: ") + error.what();
    }
}

void OnCuda::SetUp() {
    if (const std::string reason = reason_to_skip_cuda(); !reason.empty()) GTEST_SKIP() << reason;
}

void OnEveryBackEnd::SetUp() {
    if (device().gpu) {
        static const std::string reason = reason_to_skip_cuda();
        if (!reason.empty()) GTEST_SKIP() << reason;
    }
    use(GetParam());
}

void OnEveryBackEnd::use(const BackEnd& back_end) {
    hwy::SetSupportedTargetsForTest(back_end.instruction_set);
}

void OnEveryBackEnd::TearDown() { hwy::SetSupportedTargetsForTest(0); }

}  // namespace terracast::test
