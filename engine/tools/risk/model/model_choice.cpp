#include "engine/tools/risk/model/model_choice.hpp"

#include <algorithm>

#include "engine/secrets.hpp"

namespace terracast::risk {

namespace {

/// Reads a parameter's models, each of which must have entries of the kind `part`.
std::vector<Model> read_models(const std::vector<std::string>& sources, std::string_view parameter,
                               Names built_in, auto Model::* part, std::string_view part_name) {
    return values_of(sources, [&](const std::string& source) {
        Model model = read_model(source, parameter, built_in);
        if ((model.*part).empty()) {
            throw InputError("`{}` {} has no [[{}]].", parameter, quoted_source(source), part_name);
        }
        return model;
    });
}

void check_count(std::size_t models, std::size_t tables, std::string_view parameter) {
    if (models == 1 || models == tables) return;
    throw InputError("`{}` has {} items. Give one, or one for each of the {} tables of `traffic`.",
                     parameter, models, tables);
}

}  // namespace

ModelChoice::ModelChoice(const RiskOptions& options, const io::InputContext& context)
    : tables_(options.traffic.size()),
      warn_(context.warn),
      rates_(read_models(options.rates, "rates", built_in_rates, &Model::rates, "rates")),
      consequences_(read_models(options.consequences, "consequences", {}, &Model::consequences,
                                "consequences")),
      locations_(read_models(options.location_model, "location_model", built_in_locations,
                             &Model::locations, "density")) {
    for (const auto& files : {options.rates, options.location_model, options.consequences}) {
        context.note_files(files);
    }
    check_count(rates_.size(), tables_, "rates");
    if (!consequences_.empty()) check_count(consequences_.size(), tables_, "consequences");
}

const Model& ModelChoice::locations_for(std::size_t table, Accident accident) const {
    const auto has_it = [&](const Model& model) { return !model.locations_for(accident).empty(); };
    const auto first = std::ranges::find_if(locations_, has_it);
    if (locations_.size() == tables_ && has_it(locations_[table])) {
        if (first->name != locations_[table].name) {
            warn_(fmt::format(
                "`location_model` has one model for each table, so table {} takes {}, not {}. To "
                "take the first for all, name the last model twice.",
                table + 1, locations_[table].name, first->name));
        }
        return locations_[table];
    }
    if (first != locations_.end()) return *first;
    for (const Model* const usual : {&usual_light_locations(), &usual_helicopters()}) {
        if (has_it(*usual)) return *usual;
    }
    throw InputError(
        "{}heavy aircraft have no default crash-location model. Set `location_model` to a copy of "
        "location_template.toml that holds the official values, to a model from "
        "fit_location_model, or to illustrative for made-up numbers",
        locations_.empty() ? ""
                           : fmt::format("`location_model` {} has no density for {}, and ",
                                         one_of(values_of(locations_, &Model::name)),
                                         name_in(accident_names, accident)));
}

Models ModelChoice::choose(std::size_t table, const Aircraft& aircraft, Accident accident) const {
    const Model& rates = rates_of(table);
    const Model& consequences = !consequences_.empty()       ? of_table(consequences_, table)
                                : rates.consequences.empty() ? usual_consequences()
                                                             : rates;
    // The published values for helicopters fill in what the user's models leave out.
    Models chosen{&rates, &consequences, &locations_for(table, accident)};
    if (rates.rates_for(aircraft) == nullptr) chosen.rates = &usual_helicopters();
    if (chosen.rates->rates_for(aircraft) == nullptr) {
        throw InputError("`rates` {} has none for {}", rates.name, aircraft.described());
    }
    if (consequences.consequence_for(aircraft, accident) == nullptr) {
        chosen.consequences = &usual_helicopters();
    }
    if (chosen.consequences->consequence_for(aircraft, accident) == nullptr) {
        throw InputError("the consequences in {} have none for {} at {} kg", consequences.name,
                         name_in(accident_names, accident), aircraft.mtow_kg);
    }
    return chosen;
}

}  // namespace terracast::risk
