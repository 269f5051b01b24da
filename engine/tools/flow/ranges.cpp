#include "engine/tools/flow/ranges.hpp"

#include <random>

#include "engine/catalogue/bindings.hpp"
#include "resources/styles.hpp"

namespace terracast::slide {

Binding bind_range(std::vector<double>& ends, Range allowed) {
    Binding binding = bind::numbers(ends, allowed);
    binding.check = [&ends, within_range = binding.check] {
        within_range();
        if (ends.size() == 2 && ends[0] <= ends[1]) return;
        throw InputError("must be two numbers, the lowest and then the highest");
    };
    return binding;
}

Parameters ensemble_parameters(int& members, int& seed, std::vector<double>& percentiles,
                               RasterOutput& output, RasterOutput& thickness) {
    return {
        {"members", "Members",
         "The number of runs. Each draws its settings evenly from the ranges.",
         bind::integer(members, "", {1, 100'000})},
        {"seed", "Seed", "The same seed gives the same members.",
         bind::integer(seed, "", {0, 2'147'483'647}), Presence::advanced},
        {"percentiles", "Percentiles", "Those of the peaks, separated by commas.",
         bind::numbers(percentiles, {0, 100}), Presence::advanced},
        {"output", "Probability",
         "The share of the members whose peak thickness exceeds the threshold.",
         bind::raster_output(output, "", styles::probability), Presence::required},
        {"thickness", "Thickness percentiles", "A band for each percentile of the peak thickness.",
         bind::raster_output(thickness, "m", styles::thickness)},
    };
}

bool varies(const std::vector<double>& range) {
    return !range.empty() && range.front() < range.back();
}

double within(const std::vector<double>& range, double share, double otherwise) {
    return range.empty() ? otherwise : std::lerp(range.front(), range.back(), share);
}

/// The C++ standard fixes the output of these two generators but not of its distributions, so none
/// is used.
Shares random_shares(int seed, int member) {
    std::seed_seq key{seed, member};
    std::mt19937_64 bits(key);
    Shares shares{};
    for (double& share : shares) share = static_cast<double>(bits() >> 11) * 0x1p-53;
    return shares;
}

std::vector<Shares> even_shares(const Ranges& ranges, int samples) {
    const auto shares_in = [&](const std::vector<double>& range) {
        std::vector<double> shares(varies(range) ? samples : 1);
        for (int index = 0; double& share : shares) share = index++ / (samples - 1.0);
        return shares;
    };
    std::vector<Shares> all;
    for (const double first : shares_in(ranges[0])) {
        for (const double second : shares_in(ranges[1])) {
            for (const double third : shares_in(ranges[2])) all.push_back({first, second, third});
        }
    }
    return all;
}

void warn_of_end(std::string_view key, const std::vector<double>& range, double value,
                 const Warn& warn) {
    if (!varies(range) || value == 0 || std::ranges::count(range, value) == 0) return;
    warn(fmt::format("The best fit is at an end of `{}`, so a better one may lie beyond it.", key));
}

}  // namespace terracast::slide
