// A tool's parameter: its words, and its binding to a member of the tool's options.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/io/raster/raster.hpp"

namespace terracast {

/// What a front end must know to choose a widget or a type.
enum class Kind : std::uint8_t {
    flag,
    number,
    integer,
    distance,  ///< A number of ground metres along the map.
    choice,
    text,
    list,  ///< Text, with commas between its items.
    band,
    point,
    extent,
    crs,
    time,
    raster_input,
    mask_input,    ///< A raster, or a layer with the geometries among its choices.
    layer_input,   ///< A layer with the geometries among its choices.
    points_input,  ///< The same, or a list of points.
    field,         ///< Of the input whose key is its one choice.
    table_input,
    tables_input,  ///< One or more.
    models_input,  ///< One or more, each a TOML file or one of its choices.
    raster_output,
    table_output,
    layer_output,  ///< With the geometry that is its one choice.
    plot_output,
    page_output,
};

/// A value from a front end. Everything but rasters travels as the text that a shell user types,
/// so there is one parser and one set of messages.
using Argument = std::variant<std::string, RasterInput, Destination>;

/// A member's value, for help and provenance. The first alternative is "not set".
using Value = std::variant<std::monostate, bool, double, std::string>;

/// The value of an input or an output that is no file.
inline constexpr const char* in_memory_text = "(in memory)";

struct Range {
    double min = 0;
    double max = 0;
};

/// Made by the functions of bindings.hpp. Its errors leave out the key, which the caller adds.
struct Binding {
    Kind kind = Kind::text;
    std::function<void(const Argument&)> set;
    std::function<Value()> get;
    std::function<void()> check;  ///< C++ callers fill members themselves, so set() does not.
    std::string unit;
    std::optional<Range> range;
    std::vector<std::string> choices;  ///< For text, only suggestions.
    const Destination* output = nullptr;
    std::string_view style;  ///< As QML. A raster's has the blanks of io/style.hpp.
};

enum class Presence : std::uint8_t { required, usual, advanced };

struct Parameter {
    std::string key;
    std::string label;
    std::string help;
    Binding value;
    Presence presence = Presence::usual;

    /// Both throw an InputError that names the key.
    void assign(const Argument& argument) const;
    void validate() const;
};

using Parameters = std::vector<Parameter>;

/// Refuses an argument that is not text.
const std::string& text_of(const Argument& argument);

/// Empty text is "not set".
Value unless_empty(std::string text);

/// As a shell user would type it.
std::string to_text(const Value& value);

}  // namespace terracast
