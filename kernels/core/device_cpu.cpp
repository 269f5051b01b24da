#include <hwy/targets.h>

#include "kernels/core/device.hpp"

namespace terracast {

std::string cpu_instruction_set() {
    const std::int64_t best = hwy::SupportedAndGeneratedTargets().front();
    return best == HWY_AVX3 ? "AVX-512" : hwy::TargetName(best);
}

}  // namespace terracast
