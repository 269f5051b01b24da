// The three sub-models as data: accident rates, crash locations and consequences. Any TOML file
// may hold some of each, as docs/risk-models.md describes.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/tools/risk/model/vocabulary.hpp"
#include "kernels/risk/risk.hpp"

namespace terracast::risk {

struct Rates {
    std::optional<Category> category;  ///< If unset, the rates apply to any heavy aircraft.
    std::optional<int> generation;
    std::map<Accident, double> per_million;
    std::string source;
};

struct Consequence {
    Group group = Group::heavy;
    std::optional<double> below_kg;
    std::optional<Accident> accident;
    /// The crash area is a M + b m2, with M in tonnes. Both are 0 if the traffic must give it.
    kernels::ByTerrain a{};
    kernels::ByTerrain b{};
    double lethality = 0;
    std::string source;
};

/// One crash-location density of an accident type, not yet placed at an airport.
struct Location {
    enum class Frame : std::uint8_t { route, runway, pad };
    enum class Origin : std::uint8_t { start, threshold, end };

    Accident accident{};
    double share = 1;
    Frame frame{};
    Origin origin{};
    bool backward = false;
    double offset = 0;
    kernels::Along along;
    std::vector<kernels::Across> across;
    /// The distributions and their parameters as the file gives them, for the report.
    std::string formula;
    std::string source;
};

inline constexpr auto frame_names = std::to_array<std::string_view>({"route", "runway", "pad"});
inline constexpr auto origin_names = std::to_array<std::string_view>({"start", "threshold", "end"});

struct Model {
    std::string name;
    bool is_illustrative = false;
    bool is_for_screening = false;  ///< It rests on data, but is no statutory model.
    std::string source;
    std::string limits;  ///< What the model must not be trusted for, in sentences.
    std::vector<Rates> rates;
    std::vector<Consequence> consequences;
    std::vector<Location> locations;

    /// Both return the most specific entry that applies, or null.
    const Rates* rates_for(const Aircraft& aircraft) const;
    const Consequence* consequence_for(const Aircraft& aircraft, Accident accident) const;

    /// Returns the densities of an accident type that have a share.
    std::vector<const Location*> locations_for(Accident accident) const;
};

inline constexpr int model_format_version = 2;

/// Reads a model. `source` is one of the names in `built_in`, or else a file's path.
Model read_model(const std::string& source, std::string_view parameter, Names built_in);

inline constexpr auto built_in_rates =
    std::to_array<std::string_view>({"nl_regional_2012", "schiphol_2014"});
inline constexpr auto built_in_locations =
    std::to_array<std::string_view>({"ntsb_light", "helicopters", "illustrative"});

/// Built-in models, for whatever the user's files leave out.
const Model& usual_light_locations();
const Model& usual_consequences();
const Model& usual_helicopters();

}  // namespace terracast::risk
