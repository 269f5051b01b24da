// What the kernel benchmarks share.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/core/device.hpp"

namespace terracast::test {

using Words = std::vector<std::string>;

/// "cuda", "cpu", or "avx2" for the CPU without its better instructions from then on.
Device device_named(const std::string& name);

struct Measured {
    double seconds = 0;
    std::size_t bytes = 0;  ///< At the peak: a GPU's beside its context, or else the process's.

    /// As JSON for run.py, with a few words on how the result was found right.
    void print(const std::string& check) const;
};

/// The median of 3 to 9 rounds after one to warm up, or that one alone if it takes a CPU over 3 s.
/// A round gives its seconds.
Measured measure(Device device, const std::function<double()>& round);

/// The body of main(). `run` gets the arguments.
int run_benchmark(int count, char** arguments, const std::function<void(const Words&)>& run);

}  // namespace terracast::test
