// The words of traffic tables and model files. Each list of names is in its enumeration's order.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace terracast::risk {

using Names = std::span<const std::string_view>;

enum class Phase : std::uint8_t { takeoff, landing };
inline constexpr auto phase_names = std::to_array<std::string_view>({"takeoff", "landing"});

enum class Period : std::uint8_t { day, night };
inline constexpr auto period_names = std::to_array<std::string_view>({"day", "night"});

/// Helicopters have a single piston engine (sep), a single turbine (set) or several (met).
enum class Category : std::uint8_t {
    pax,
    cargo,
    business_jet,
    light,
    helicopter_sep_training,
    helicopter_sep,
    helicopter_set,
    helicopter_met,
};
inline constexpr auto category_names = std::to_array<std::string_view>(
    {"pax", "cargo", "business_jet", "light", "helicopter_sep_training", "helicopter_sep",
     "helicopter_set", "helicopter_met"});

/// The broad classes of aircraft. Each has accident types of its own.
enum class Group : std::uint8_t { heavy, light, helicopter };
inline constexpr auto group_names =
    std::to_array<std::string_view>({"heavy", "light", "helicopter"});

enum class Accident : std::uint8_t {
    takeoff_overrun,
    takeoff_overshoot,
    landing_overrun,
    landing_undershoot,
    light_takeoff,
    light_landing,
    helicopter_takeoff,
    helicopter_landing,
};
inline constexpr auto accident_names = std::to_array<std::string_view>(
    {"takeoff_overrun", "takeoff_overshoot", "landing_overrun", "landing_undershoot",
     "light_takeoff", "light_landing", "helicopter_takeoff", "helicopter_landing"});

inline constexpr double least_heavy_kg = 5700;

struct Aircraft {
    Category category = Category::pax;
    std::optional<int> generation;
    double mtow_kg = 0;

    /// Returns the group. An aeroplane is light or heavy by weight, whatever its category.
    Group group() const;

    /// Returns what its accident rates depend on, such as "pax of generation 3".
    std::string described() const;
};

/// Returns the group of a category's usual members.
Group group_of(Category category);

Phase phase_of(Accident accident);

std::vector<Accident> accidents_of(Group group, Phase phase);

template <class Enum>
std::string name_in(Names names, Enum value) {
    return std::string(names[static_cast<std::size_t>(value)]);
}

/// Returns the index of `text` in `names`, ignoring case, spaces, hyphens and underscores.
std::optional<std::size_t> find_word(Names names, std::string_view text);

/// These three also know the everyday words, such as arrival, passenger and evening.
std::optional<Phase> phase_named(std::string_view text);
std::optional<Period> period_named(std::string_view text);
std::optional<Category> category_named(std::string_view text);

/// Lists names as "a, b or c", cut short if there are very many.
std::string one_of(Names names);
std::string one_of(const std::vector<std::string>& names);

/// Returns a lookup key that is equal for the spellings that a spreadsheet makes of one name, such
/// as "06l" and "6L".
std::string key_of(std::string_view name);

}  // namespace terracast::risk
