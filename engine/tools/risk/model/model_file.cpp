#include "engine/tools/risk/model/model.hpp"

#include <algorithm>
#include <cmath>

#include "engine/io/files/paths.hpp"
#include "engine/secrets.hpp"
#include "engine/tools/risk/model/location_entry.hpp"
#include "resources/risk_models.hpp"

namespace terracast::risk {

namespace {

Rates rates_in(ModelEntry& entry) {
    Rates rates;
    if (entry.has("category")) rates.category = entry.word<Category>("category", category_names);
    if (entry.has("generation")) rates.generation = entry.whole_number("generation", {1, 3});
    for (const Phase phase : {Phase::takeoff, Phase::landing}) {
        for (const Accident accident :
             accidents_of(group_of(rates.category.value_or(Category::pax)), phase)) {
            const std::string key = name_in(accident_names, accident);
            const double rate = rates.per_million[accident] = entry.number(key, {0, 1e4});
            if (rate > 0 && rate < 1e-4) {
                throw entry.error(key,
                                  "is too small: rates are for a million movements, not for one");
            }
        }
    }
    return rates;
}

Consequence consequence_in(ModelEntry& entry) {
    Consequence made{.group = entry.word<Group>("aircraft", group_names)};
    if (entry.has("below_kg")) made.below_kg = entry.number("below_kg", {100, 1e6});
    if (entry.has("accident")) made.accident = entry.word<Accident>("accident", accident_names);
    if (made.group != Group::helicopter || entry.has("a") || entry.has("b")) {
        std::ranges::copy(entry.numbers("a", {0, 1000}, made.a.size()), made.a.begin());
        std::ranges::copy(entry.numbers("b", {0, 1e5}, made.b.size()), made.b.begin());
    }
    made.lethality = entry.number("lethality", {0.01, 1});
    return made;
}

/// Reads each table under `key` with `read`. `scope` gives what an entry applies to, and two
/// entries with the same scope are an error.
template <class Read, class Scope>
auto entries_in(ModelEntry& file, std::string_view key, Read read, Scope scope) {
    std::vector<std::invoke_result_t<Read, ModelEntry&>> items;
    for (ModelEntry& entry : file.tables(key)) {
        auto item = read(entry);
        item.source = entry.has("source") ? entry.text("source") : "not given";
        entry.finish();
        if (std::ranges::count(items, scope(item), scope) > 0) {
            throw entry.error(key, "repeats an earlier entry");
        }
        items.push_back(std::move(item));
    }
    return items;
}

void check_shares(const Model& model, const std::string& file) {
    std::map<Accident, double> sums;
    for (const Location& location : model.locations) sums[location.accident] += location.share;
    for (const auto& [accident, sum] : sums) {
        if (std::abs(sum - 1) < 1e-6) continue;
        throw InputError("{}: the shares of {} add up to {:g}, not 1.", file,
                         name_in(accident_names, accident), sum);
    }
}

toml::table parsed(std::string_view text, const std::string& file) try {
    return toml::parse(text);
} catch (const toml::parse_error& error) {
    throw InputError("{}, line {}, is not TOML in UTF-8, or has an empty slot: {}", file,
                     error.source().begin.line, error.description());
}

Model model_in(std::string_view text, const std::string& file) {
    const toml::table root = parsed(text, file);
    ModelEntry top(root, file);
    if (top.whole_number("format_version", {1, 1e6}) > model_format_version) {
        throw top.error("format_version", "is of a later Terracast. Update this one");
    }
    Model model{.name = top.text("name")};
    model.is_illustrative = top.has("illustrative") && top.flag("illustrative");
    model.is_for_screening = top.has("screening") && top.flag("screening");
    if (top.has("source")) model.source = top.text("source");
    if (top.has("limits")) model.limits = top.text("limits");
    model.rates = entries_in(top, "rates", rates_in, [](const Rates& each) {
        return std::pair(each.category, each.generation);
    });
    model.consequences =
        entries_in(top, "consequences", consequence_in, [](const Consequence& each) {
            return std::tuple(each.group, each.below_kg, each.accident);
        });
    model.locations = entries_in(top, "density", location_in, [](const Location& each) {
        return std::tuple(each.accident, each.frame, each.origin, each.backward, each.offset,
                          each.formula);
    });
    top.finish();
    check_shares(model, file);
    return model;
}

}  // namespace

Model read_model(const std::string& source, std::string_view parameter, Names built_in) {
    const std::string file = fmt::format("`{}` {}", parameter, quoted_source(source));
    if (const std::optional<std::size_t> index = find_word(built_in, source)) {
        const std::map<std::string_view, std::string_view> texts{
            {"nl_regional_2012", risk_models::nl_regional_2012},
            {"schiphol_2014", risk_models::schiphol_2014},
            {"ntsb_light", risk_models::ntsb_light},
            {"helicopters", risk_models::helicopters},
            {"illustrative", risk_models::illustrative}};
        return model_in(texts.at(built_in[*index]), file);
    }
    if (!io::exists(source) || io::is_folder(source)) {
        throw InputError("{} is no file{}.", file,
                         built_in.empty() ? "" : ", and is not " + one_of(built_in));
    }
    return model_in(io::content_of(source), file);
}

const Model& usual_light_locations() {
    static const Model model = model_in(risk_models::ntsb_light, "ntsb_light.toml");
    return model;
}

const Model& usual_consequences() {
    static const Model model = model_in(risk_models::consequences, "consequences.toml");
    return model;
}

const Model& usual_helicopters() {
    static const Model model = model_in(risk_models::helicopters, "helicopters.toml");
    return model;
}

}  // namespace terracast::risk
