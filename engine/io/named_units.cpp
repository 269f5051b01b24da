#include "engine/io/named_units.hpp"

#include <regex>

#include "engine/errors.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

std::regex any_word_of(const std::string& words) {
    return std::regex("(^|[^a-z0-9])(" + words + ")($|[^a-z0-9])", std::regex::icase);
}

bool has(const std::string& label, const std::regex& word) {
    static const std::regex camel_case("([a-z])([A-Z])");
    return std::regex_search(std::regex_replace(label.substr(0, 100), camel_case, "$1 $2"), word);
}

}  // namespace

void check_unit(const std::string& source, const std::string& label, std::string_view unit) {
    static const std::regex others = any_word_of(
        "ft|feet|foot|inch(es)?|yd|km|dm|cm|mm|mi|miles?|nm|rad|radians?|gon|percent|%");
    if (unit.empty() || !has(label, others)) return;
    throw InputError("{} has '{}', but must be in {}. Convert it.", source, label, unit);
}

double unit_factor(const std::string& source, const std::string& label, const std::string& name,
                   const UnitFactors& units, std::string_view known) {
    const std::regex name_or_marks("^(" + name + R"()|\bin\b|[\s_()\[\]^/.])");
    const std::string unit =
        std::regex_replace(lower_case(label.substr(0, 100)), name_or_marks, "");
    for (const auto& [pattern, factor] : units) {
        if (std::regex_match(unit, std::regex(pattern))) return factor;
    }
    throw InputError("{} has the column '{}', whose unit is none of {}.", source, label, known);
}

double seconds_in(const std::string& source, const std::string& label, const std::string& name) {
    return unit_factor(source, label, name,
                       {{"|s|sec(ond)?s?", 1}, {"ms", 1e-3}, {"(u|µ|μ)s", 1e-6}, {"ns", 1e-9}},
                       "s, ms, us and ns");
}

void check_counts(const std::string& source, const std::string& label) {
    static const std::regex others =
        any_word_of("dens|density|k?m2|km|sq|sqkm|ha|hectare|acre|thousands?|millions?|x?1?000s?");
    if (!has(label, others)) return;
    throw InputError("{} has '{}', but must count those in each cell or feature. Convert it.",
                     source, label);
}

}  // namespace terracast::io
