#include "engine/tools/risk/model/vocabulary.hpp"

#include <fmt/ranges.h>
#include <algorithm>

#include "engine/text.hpp"

namespace terracast::risk {

namespace {

template <class Enum>
using Synonyms = std::initializer_list<std::pair<Enum, std::vector<std::string_view>>>;

template <class Enum>
std::optional<Enum> named(std::string_view text, Names names, Synonyms<Enum> synonyms) {
    if (const auto index = find_word(names, text)) return static_cast<Enum>(*index);
    for (const auto& [value, words] : synonyms) {
        if (find_word(words, text)) return value;
    }
    return std::nullopt;
}

}  // namespace

std::optional<Phase> phase_named(std::string_view text) {
    return named<Phase>(
        text, phase_names,
        {{Phase::takeoff, {"takeoffs", "departure", "departures", "dep", "d", "start", "outbound"}},
         {Phase::landing, {"landings", "arrival", "arrivals", "arr", "a", "inbound"}}});
}

std::optional<Period> period_named(std::string_view text) {
    // The period chooses the population, and in the evening people are at home.
    return named<Period>(text, period_names,
                         {{Period::day, {"daytime"}}, {Period::night, {"nighttime", "evening"}}});
}

std::optional<Category> category_named(std::string_view text) {
    return named<Category>(text, category_names,
                           {{Category::pax, {"passenger", "passengers"}},
                            {Category::cargo, {"freight", "freighter"}},
                            {Category::business_jet, {"business", "bizjet"}},
                            {Category::light, {"light aircraft"}}});
}

std::string Aircraft::described() const {
    if (group() == Group::light) return "light aircraft";
    return name_in(category_names, category) + (generation
                                                    ? fmt::format(" of generation {}", *generation)
                                                    : " with no generation (1, 2 or 3)");
}

Group group_of(Category category) {
    if (category > Category::light) return Group::helicopter;
    return category == Category::light ? Group::light : Group::heavy;
}

Group Aircraft::group() const {
    if (group_of(category) == Group::helicopter) return Group::helicopter;
    return mtow_kg < least_heavy_kg ? Group::light : Group::heavy;
}

Phase phase_of(Accident accident) {
    using enum Accident;
    const bool leaves = accident == takeoff_overrun || accident == takeoff_overshoot ||
                        accident == light_takeoff || accident == helicopter_takeoff;
    return leaves ? Phase::takeoff : Phase::landing;
}

std::vector<Accident> accidents_of(Group group, Phase phase) {
    using enum Accident;
    const bool leaves = phase == Phase::takeoff;
    if (group == Group::light) return {leaves ? light_takeoff : light_landing};
    if (group == Group::helicopter) return {leaves ? helicopter_takeoff : helicopter_landing};
    if (leaves) return {takeoff_overrun, takeoff_overshoot};
    return {landing_overrun, landing_undershoot};
}

std::optional<std::size_t> find_word(Names names, std::string_view text) {
    const auto letters = [](std::string_view word) {
        std::string kept = lower_case(word);
        std::erase_if(kept,
                      [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
        return kept;
    };
    const auto found = std::ranges::find(names, letters(text), letters);
    if (found == names.end()) return std::nullopt;
    return found - names.begin();
}

std::string one_of(Names names) {
    constexpr std::size_t most = 16;
    if (names.size() < 2) return names.empty() ? "none" : std::string(names.front());
    const Names first = names.first(std::min(names.size() - 1, most));
    const std::string last = names.size() > most + 1 ? fmt::format("{} more", names.size() - most)
                                                     : std::string(names.back());
    return fmt::format("{} or {}", fmt::join(first, ", "), last);
}

std::string one_of(const std::vector<std::string>& names) {
    return one_of(std::vector<std::string_view>(names.begin(), names.end()));
}

std::string key_of(std::string_view name) {
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    while (name.size() > 1 && name[0] == '0' && is_digit(name[1])) name.remove_prefix(1);
    if (name.ends_with(".0") && std::all_of(name.begin(), name.end() - 2, is_digit)) {
        name.remove_suffix(2);
    }
    return lower_case(name);
}

}  // namespace terracast::risk
