// What a name stands for: a variable, a state, an input, or something built in.
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <ranges>

#include "engine/text.hpp"
#include "engine/tools/rules/language/compiler.hpp"
#include "engine/tools/rules/language/functions.hpp"
#include "engine/tools/rules/language/maths.hpp"

namespace terracast::rules {

namespace {

constexpr std::array built_in_names{
    "row",      "col",     "layer",    "rows",      "cols",       "layers",      "x",
    "y",        "step",    "latitude", "longitude", "cell_width", "cell_height", "cell_area",
    "distance", "azimuth", "pi",       "nodata",    "inputs"};

const std::map<std::string, const char*>& particular_hints() {
    constexpr const char* to_neighbour =
        "It has a value in a reduction, such as max(a / distance), and in a `for`.";
    constexpr const char* on_globe = "It needs a first input with a CRS that lies on the globe.";
    constexpr const char* in_volume = "It needs an automaton with `volume`.";
    constexpr const char* in_focal = "The tool focal_statistics has it.";
    constexpr const char* as_if = "Write if(condition, yes, no).";
    static const std::map<std::string, const char*> all{
        {"distance", to_neighbour},
        {"azimuth", to_neighbour},
        {"latitude", on_globe},
        {"longitude", on_globe},
        {"layer", in_volume},
        {"layers", in_volume},
        {"step", "It has a value only after an automaton's state lines, and not in total()."},
        {"count",
         "Write sum(a > 0), or sum(not isnodata(a)) for the neighbours that have a value."},
        {"int", "Write floor(a) or round(a)."},
        {"std", in_focal},
        {"median", in_focal},
        {"majority", in_focal},
        {"where", as_if},
        {"con", as_if},
        {"pow", "Write a ^ b."},
        {"isnull", "Write isnodata(a)."},
        {"isnan", "Write isnodata(a)."},
        {"null", "Write nodata."},
        {"nan", "Write nodata."}};
    return all;
}

/// The fewest characters to add, drop or change (Levenshtein 1965).
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t index = 0; index < b.size(); ++index) {
            const std::size_t changed = diagonal + (letter == b[index] ? 0 : 1);
            diagonal = row[index + 1];
            row[index + 1] = std::min({changed, diagonal + 1, row[index] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string Compiler::hint_for_name(const std::string& name, bool is_function) const {
    const std::string lower = lower_case(name.substr(0, 40));
    if (particular_hints().contains(lower)) return particular_hints().at(lower);
    std::vector<std::string> known;
    const auto add_keys = [&](const auto& map) {
        std::ranges::copy(std::views::keys(map), std::back_inserter(known));
    };
    if (is_function) {
        known = {"random", "total"};
        add_keys(functions());
        add_keys(reductions());
    } else {
        if (input_named(lower)) return fmt::format("Did you mean {}?", lower);
        for (const Part& each : parts_) add_keys(each.variables);
        known.insert(known.end(), built_in_names.begin(), built_in_names.end());
    }
    const auto apart = [&](const std::string& other) {
        return other == name ? name.size() : edit_distance(lower, lower_case(other));
    };
    if (const std::string closest = std::ranges::min(known, {}, apart);
        3 * apart(closest) <= lower.size()) {
        return fmt::format("Did you mean {}?", closest);
    }
    if (is_function) return "A product needs a *. The manual lists the functions.";
    if (functions().contains(name) || reductions().contains(name) || name == "random") {
        return "A function needs its parentheses.";
    }
    const auto inputs = static_cast<int>(setting_->bands.size());
    return inputs == 0   ? "Give it a value first, or add `inputs`, which are named a, b and so on."
           : inputs == 1 ? "Give it a value first. The only input is a."
                         : fmt::format("Give it a value first. The inputs are a to {}.",
                                       static_cast<char>('a' + inputs - 1));
}

std::optional<int> Compiler::input_named(const std::string& name) const {
    const int index = name.front() - 'a';
    if (name.size() > 1 || index < 0 || index >= std::ssize(setting_->bands)) return std::nullopt;
    return index;
}

void Compiler::check_target(const Expression& target) const {
    if (target.kind != Expression::Kind::name || target.band != 0) {
        throw Mistake(target.place, "only a plain name can take a value. To compare, write ==.");
    }
    if (input_named(target.name)) {
        throw Mistake(target.place,
                      "{} is an input, which cannot change. Choose another name, or to compare, "
                      "write ==.",
                      target.name);
    }
    if (parts_.size() > 1 && parts_.front().variables.contains(target.name) &&
        !states_.contains(target.name)) {
        throw Mistake(target.place,
                      "{0:.40} is set once, above the state lines. To change it in each step, "
                      "declare it with state {0:.40} =.",
                      target.name);
    }
}

Term Compiler::plane_at(int plane, Displacement way) {
    return builder().source(
        {.kind = Source::Kind::plane,
         .index = plane,
         .offset = {static_cast<int>(way.rows), static_cast<int>(std::floor(way.cols)),
                    static_cast<int>(way.layers)}});
}

std::optional<Term> Compiler::input_at(const Expression& name, Displacement way) {
    const std::optional<int> input = input_named(name.name);
    if (!input) return std::nullopt;
    const int bands = setting_->bands[*input];
    if (name.band > bands) {
        throw Mistake(name.place, "{0} has no band {1}. Its last is {0}@{2}.", name.name, name.band,
                      bands);
    }
    if (name.band == 0 && bands > 1 && bands != setting_->layers) {
        throw Mistake(name.place, "{0} has {1} bands. Choose one, as in {0}@1.", name.name, bands);
    }
    const int band = bands == 1 ? 1 : name.band;
    auto& given = compiled_.givens.bands;
    auto found = std::ranges::find_if(
        given, [&](const Givens::Band& each) { return each.input == input && each.band == band; });
    if (found == given.end()) found = given.insert(found, {compiled_.rule.planes++, *input, band});
    return plane_at(found->plane, way);
}

std::optional<Term> Compiler::raster_at(const Expression& name, Displacement way) {
    if (const std::optional<Term> input = input_at(name, way)) return input;
    if (name.band != 0) {
        throw Mistake(name.place, "{:.40} is no input, and so has no bands. {}", name.name,
                      hint_for_name(name.name, false));
    }
    if (parts_.size() == 1) return std::nullopt;
    if (states_.contains(name.name)) return plane_at(states_.at(name.name), way);
    // Totals are taken between steps, when only the start's values still hold.
    const auto end = in_total_ ? std::next(parts_.begin()) : std::prev(parts_.end());
    if (!in_total_ && part().variables.contains(name.name)) return std::nullopt;
    for (Part& earlier : std::views::reverse(std::ranges::subrange(parts_.begin(), end))) {
        const auto found = earlier.variables.find(name.name);
        if (found == earlier.variables.end()) continue;
        if (const std::optional<double> value = found->second.constant()) return constant(*value);
        const auto [plane, is_new] = earlier.planes.try_emplace(name.name, compiled_.rule.planes);
        if (is_new) ++compiled_.rule.planes;
        return plane_at(plane->second, way);
    }
    return std::nullopt;
}

Term Compiler::geodetic(Geodetic which, Displacement way) {
    compiled_.givens.uses_metres = true;
    if (const std::optional<GroundMetric>& flat = setting_->metric) {
        const auto [per_col, per_row] = *flat;
        return constant(std::array{per_col.east, per_col.north, per_row.east, per_row.north}.at(
            static_cast<std::size_t>(which)));
    }
    auto& given = compiled_.givens.geodetic;
    auto found = std::ranges::find(given, which, &std::pair<int, Geodetic>::second);
    if (found == given.end()) found = given.insert(found, {compiled_.rule.planes++, which});
    return plane_at(found->first, way);
}

Term Compiler::index_along(Source::Kind axis, double shift) {
    const Term own = builder().source({axis});
    return shift == 0 ? own : own + shift;
}

Term Compiler::coordinate(bool is_x, Displacement way) {
    Term cols = index_along(Source::Kind::col, way.cols + 0.5);
    if (setting_->is_hexagonal) {
        cols = cols + 0.5 * maths::modulo(index_along(Source::Kind::row, 0), constant(2));
    }
    const Term rows = index_along(Source::Kind::row, way.rows + 0.5);
    const GeoTransform& map = setting_->transform;
    return is_x ? map.x + cols * map.x_per_col + rows * map.x_per_row
                : map.y + cols * map.y_per_col + rows * map.y_per_row;
}

std::optional<Term> Compiler::ground_name(const std::string& name) {
    using enum Geodetic;
    using namespace maths;
    const Displacement way = in_reduction_ ? neighbour_.value_or(Displacement{}) : Displacement{};
    const auto there = [&](Geodetic which) { return geodetic(which, way); };
    if (name == "cell_width") return hypot(there(east_per_col), there(north_per_col));
    if (name == "cell_height") return hypot(there(east_per_row), there(north_per_row));
    if (name == "cell_area") {
        return abs(there(east_per_col) * there(north_per_row) -
                   there(north_per_col) * there(east_per_row));
    }
    if (!setting_->metric && (name == "longitude" || name == "latitude")) {
        if (!setting_->degrees_per_unit) return there(name == "longitude" ? longitude : latitude);
        if (name == "latitude") return coordinate(false, way) * *setting_->degrees_per_unit;
        const Term east =
            coordinate(true, way) * *setting_->degrees_per_unit + setting_->prime_meridian;
        return select(less(180, abs(east)), east - 360 * floor((east + 180) / 360), east);
    }
    if (!neighbour_ || (name != "distance" && name != "azimuth")) return std::nullopt;
    const auto [rows, cols, layers] = *neighbour_;
    const Term east = cols * geodetic(east_per_col, {}) + rows * geodetic(east_per_row, {});
    const Term north = cols * geodetic(north_per_col, {}) + rows * geodetic(north_per_row, {});
    if (name == "distance") return hypot(east, north);
    return modulo(atan2(east, north) / (std::numbers::pi / 180), constant(360));
}

std::optional<Term> Compiler::built_in(const std::string& name) {
    const std::map<std::string, double> numbers{
        {"pi", std::numbers::pi},
        {"nodata", std::nan("")},
        {"rows", setting_->cells.rows},
        {"cols", setting_->cells.cols},
        {"inputs", static_cast<double>(setting_->bands.size())}};
    if (numbers.contains(name)) return constant(numbers.at(name));
    if (const auto layers = setting_->layers; layers && name == "layers") return constant(*layers);
    if (name == "step" && parts_.size() > 1 && !in_total_) {
        return builder().source({Source::Kind::step});
    }

    saw_neighbour_ = true;
    const Displacement way = in_reduction_ ? neighbour_.value_or(Displacement{}) : Displacement{};
    if (name == "row") return index_along(Source::Kind::row, way.rows);
    if (name == "col") return index_along(Source::Kind::col, way.cols);
    if (name == "layer" && setting_->layers) return index_along(Source::Kind::layer, way.layers);
    return name == "x" || name == "y" ? coordinate(name == "x", way) : ground_name(name);
}

std::optional<Term> Compiler::find(const Expression& name) {
    const auto own = part().variables.find(name.name);
    const bool is_own = own != part().variables.end() && name.band == 0;
    const bool is_state = states_.contains(name.name);
    if (is_own && !(is_state && (in_reduction_ || in_total_))) {
        if (const std::optional<double> value = own->second.constant()) return constant(*value);
        if (in_reduction_ && !in_total_) {
            throw Mistake(name.place,
                          "only this cell has {0:.40}. For its value write {0:.40}[0, 0]. For the "
                          "neighbours', write out here what {0:.40} is made of.",
                          name.name);
        }
        if (!in_total_) return own->second;
        throw Mistake(name.place, "total() cannot read {:.40}, which is no state. Make it one.",
                      name.name);
    }
    const Displacement way = in_reduction_ ? neighbour_.value_or(Displacement{}) : Displacement{};
    const std::optional<Term> raster = raster_at(name, way);
    if (raster && !raster->constant()) saw_neighbour_ = true;
    return raster ? raster : built_in(name.name);
}

Term Compiler::value_of(const Expression& name) {
    if (const std::optional<Term> found = find(name)) return *found;
    if (states_.contains(name.name)) {
        throw Mistake(name.place,
                      "{:.40} has no neighbours until the state lines end. Read an input here.",
                      name.name);
    }
    throw Mistake(name.place, "{:.40} has no value here. {}", name.name,
                  hint_for_name(name.name, false));
}

}  // namespace terracast::rules
