#include "engine/tools/solar/atmosphere/wavelengths.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "engine/errors.hpp"
#include "engine/text.hpp"

namespace terracast::solar {

namespace {

const std::map<std::string, Wavelengths> named{
    {"all", {300, 4000, "All"}}, {"uv", {300, 400, "UV"}},   {"uvb", {300, 315, "UV-B"}},
    {"uva", {315, 400, "UV-A"}}, {"par", {400, 700, "PAR"}}, {"visible", {380, 780, "Visible"}},
    {"nir", {700, 4000, "NIR"}}};

/// Shortest wavelength accepted, in nm, where ultraviolet is often said to start. Next to no light
/// arrives below the model's first band.
constexpr double shortest_allowed = 280;

Wavelengths parse_range(const std::string& item) {
    if (const auto found = named.find(lower_case(item)); found != named.end()) {
        const auto& [shortest, longest, name] = found->second;
        return {shortest, longest, fmt::format("{} {}-{} nm", name, shortest, longest)};
    }
    const std::size_t dash = std::min(item.find_first_of("-:"), item.size());
    const double shortest = to_number(item.substr(0, dash)).value_or(0);
    const double longest = to_number(item.substr(std::min(dash + 1, item.size()))).value_or(0);
    const Wavelengths whole;
    if (shortest >= shortest_allowed && longest > std::max(shortest, whole.shortest) &&
        longest <= whole.longest) {
        return {shortest, longest, fmt::format("{}-{} nm", shortest, longest)};
    }
    throw InputError(
        "`wavelengths` must be {} or rising ranges within {} to {} nm, such as 400-700, not "
        "'{:.80}'.",
        fmt::join(named | std::views::keys, ", "), whole.shortest, whole.longest, item);
}

}  // namespace

std::array<double, band_count> Wavelengths::weights() const {
    std::array<double, band_count> weights{};
    for (std::size_t band = 0; band + 1 < band_count; ++band) {
        const double below = spectral_bands()[band].wavelength;
        const double above = spectral_bands()[band + 1].wavelength;
        const double from = std::clamp(shortest, below, above);
        const double to = std::clamp(longest, below, above);
        const double share_above = ((from + to) / 2 - below) / (above - below);
        weights[band] += (to - from) * (1 - share_above);
        weights[band + 1] += (to - from) * share_above;
    }
    return weights;
}

std::vector<Wavelengths> parse_wavelengths(const std::vector<std::string>& items) {
    if (items.empty()) return {Wavelengths{}};
    std::vector<Wavelengths> ranges;
    std::ranges::transform(items, std::back_inserter(ranges), parse_range);
    return ranges;
}

}  // namespace terracast::solar
