#include "engine/tools/risk/split.hpp"

#include <fmt/ranges.h>
#include <algorithm>

namespace terracast::risk {

namespace {

enum class Key : std::uint8_t {
    period,
    runway,
    weight_class,
    generation,
    phase,
    accident_type,
    category,
    route,
    row,
    table,
};

std::string weight_class_of(const Aircraft& aircraft) {
    if (aircraft.group() != Group::light) return name_in(group_names, aircraft.group());
    return aircraft.mtow_kg < 1500 ? "under_1500_kg" : "under_5700_kg";
}

std::string value_of(Key key, const Cause& cause, bool has_many_tables) {
    const Flights& flights = *cause.flights;
    const std::optional<int> generation = flights.aircraft.generation;
    switch (key) {
        case Key::period:
            return flights.period ? name_in(period_names, *flights.period) : "none";
        case Key::runway:
            return flights.runway->name;
        case Key::weight_class:
            return weight_class_of(flights.aircraft);
        case Key::generation:
            return generation ? std::to_string(*generation) : "none";
        case Key::phase:
            return name_in(phase_names, flights.phase);
        case Key::accident_type:
            return name_in(accident_names, cause.accident);
        case Key::category:
            return name_in(category_names, flights.aircraft.category);
        case Key::route:
            return flights.route != nullptr ? flights.route->name : "(straight)";
        case Key::row:
            return std::to_string(flights.row) +
                   (has_many_tables ? fmt::format(" of table {}", cause.table + 1) : "");
        case Key::table:
            return std::to_string(cause.table + 1);
    }
    return {};
}

}  // namespace

Split::Split(const std::vector<std::string>& split_by, const Scenario& scenario,
             const std::vector<kernels::Crashes>& crashes) {
    std::vector<Key> chosen;
    for (const std::string& word : split_by) {
        const std::optional<std::size_t> index = find_word(split_names, word);
        if (!index) {
            throw InputError("`split_by` must be {}, not '{:.60}'.", one_of(split_names), word);
        }
        if (std::ranges::count(chosen, static_cast<Key>(*index)) > 0) continue;
        chosen.push_back(static_cast<Key>(*index));
        keys.push_back(name_in(split_names, *index));
    }
    parts.push_back({std::vector<std::string>(keys.size(), "all"), "all", crashes});
    if (keys.empty()) return;

    std::map<std::vector<std::string>, std::size_t> indices;
    for (std::size_t item = 0; item < crashes.size(); ++item) {
        std::vector<std::string> values;
        std::vector<std::string> pairs;
        for (const Key key : chosen) {
            values.push_back(value_of(key, scenario.causes[item], scenario.traffic.size() > 1));
            pairs.push_back(name_in(split_names, key) + "=" + values.back());
        }
        const auto [known, is_new] = indices.try_emplace(values, parts.size());
        if (is_new) parts.push_back({values, fmt::format("{}", fmt::join(pairs, ", "))});
        parts[known->second].crashes.push_back(crashes[item]);
    }
}

}  // namespace terracast::risk
