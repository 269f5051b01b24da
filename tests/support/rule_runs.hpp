// Compiles and runs rules on two made-up inputs, with no files.
#pragma once

#include "engine/tools/rules/language/compile.hpp"
#include "kernels/rules/ensemble.hpp"

namespace terracast::test {

struct RuleTrial {
    int cols = 150;
    int rows = 20;
    std::optional<int> layers;
    std::string neighbourhood = "moore";
    kernels::rules::Wrap wrap = kernels::rules::Wrap::none;
    kernels::rules::Ensemble::Settings settings{
        .steps = 3, .with_mean = true, .with_history = true};
    Device device;
    Progress::Report report;

    struct Outcome {
        std::vector<std::uint64_t> bits;  ///< Of the states, their means and the totals. NaN is 1.
        int rest = 0;
        std::int64_t patches = 0;
        Span last_share{};

        bool operator==(const Outcome& other) const {
            return bits == other.bits && rest == other.rest;
        }
    };

    terracast::rules::CompiledRule compile(std::string_view text) const;
    terracast::rules::CompiledRule compile_algebra(std::string_view text) const;
    Outcome algebra(const terracast::rules::CompiledRule& compiled) const;

    /// `drive` may take some of the steps first.
    Outcome run(const terracast::rules::CompiledRule& compiled,
                Communicator* communicator = nullptr,
                const std::function<void(kernels::rules::Ensemble&)>& drive = {}) const;
};

}  // namespace terracast::test
