#include "engine/tools/risk/scenario.hpp"

#include <algorithm>
#include <numbers>

#include "engine/tools/risk/airport/flight_path.hpp"
#include "kernels/risk/integral.hpp"

namespace terracast::risk {

namespace {

template <class T>
void add_once(std::vector<T>& list, const T& item) {
    if (std::ranges::count(list, item) == 0) list.push_back(item);
}

std::string describe(const Aircraft& aircraft) {
    if (aircraft.group() == Group::light) return "light aircraft";
    return name_in(category_names, aircraft.category) +
           (aircraft.generation ? fmt::format(" of generation {}", *aircraft.generation)
                                : " with no generation (1, 2 or 3)");
}

std::vector<const Location*> locations_in(const Model& model, Accident accident) {
    std::vector<const Location*> found;
    for (const Location& location : model.locations) {
        if (location.accident == accident && location.share > 0) found.push_back(&location);
    }
    return found;
}

/// Warns if a row takes the rates for an unknown generation, which are many times the newest's.
void check_generations(const Traffic& traffic, const Model& model, const Warn& warn) {
    for (const Flights& flights : traffic.rows) {
        Aircraft newest = flights.aircraft;
        newest.generation = newest.generation.value_or(3);
        if (model.rates_for(newest) == model.rates_for(flights.aircraft)) continue;
        warn(
            fmt::format("{} has {}, first in row {}. It takes the rates for an unknown generation.",
                        traffic.name, describe(flights.aircraft), flights.row));
        return;
    }
}

}  // namespace

std::string Layout::way() const {
    if (!runway->is_pad()) return route != nullptr ? route->name : "";
    const double end = sector_start + sector_width;
    return fmt::format("{:g} to {:g} degrees", sector_start, end > 360 ? end - 360 : end);
}

Scenario::Scenario(const RiskOptions& options, const io::InputContext& context)
    : airport(options, context), routes(options.routes, airport, context) {
    const AircraftTypes types = AircraftTypes::read(options.aircraft_types, context);
    for (const auto& models : {options.rates, options.location_model, options.consequences}) {
        context.note_files(models);
    }
    for (int table = 0; const std::string& source : options.traffic) {
        const Models models = models_for(table, options);
        const Traffic& read =
            traffic.emplace_back(read_traffic(source, airport, routes, types, context));
        for (const Flights& flights : read.rows) {
            for (const Accident accident : accidents_of(flights.aircraft.group(), flights.phase)) {
                try {
                    add({table, &flights, accident}, models, options.route_tolerance);
                } catch (const InputError& error) {
                    throw read.bad_row(flights, error.what());
                }
            }
            context.progress.poll();
        }
        check_generations(read, *models.rates, context.warn);
        ++table;
    }
    if (crashes.empty()) throw InputError("`traffic` has no movements, or their rates are all 0.");
}

Scenario::Models Scenario::models_for(std::size_t table, const RiskOptions& options) {
    const auto model = [&](const std::vector<std::string>& sources, std::string_view parameter,
                           Names built_in, auto Model::* part, std::string_view part_name) {
        if (sources.size() != 1 && sources.size() != options.traffic.size()) {
            throw InputError(
                "`{}` has {} items. Give one, or one for each of the {} tables of `traffic`.",
                parameter, sources.size(), options.traffic.size());
        }
        const std::string& source = sources[sources.size() == 1 ? 0 : table];
        const auto [kept, is_new] = models_.try_emplace({parameter, source});
        if (is_new) kept->second = read_model(source, parameter, built_in);
        if ((kept->second.*part).empty()) {
            throw InputError("`{}` '{}' has no [[{}]].", parameter, source, part_name);
        }
        return &kept->second;
    };
    Models models{.rates = model(options.rates, "rates", built_in_rates, &Model::rates, "rates")};
    models.locations = model(options.location_model, "location_model", built_in_locations,
                             &Model::locations, "density");
    if (!options.consequences.empty()) {
        models.consequences =
            model(options.consequences, "consequences", {}, &Model::consequences, "consequences");
    } else {
        models.consequences =
            models.rates->consequences.empty() ? &usual_consequences() : models.rates;
    }
    return models;
}

void Scenario::add(const Cause& cause, const Models& models, double tolerance) {
    const Flights& flights = *cause.flights;
    const Aircraft& aircraft = flights.aircraft;
    const std::string accident = name_in(accident_names, cause.accident);

    // The published values for helicopters fill in what the user's models leave out.
    const auto first_with = [&](const Model* given, auto has_entry) {
        return has_entry(*given) ? given : &usual_helicopters();
    };
    const Models used{
        first_with(models.rates,
                   [&](const Model& each) { return each.rates_for(aircraft) != nullptr; }),
        first_with(models.consequences,
                   [&](const Model& each) {
                       return each.consequence_for(aircraft, cause.accident) != nullptr;
                   }),
        first_with(models.locations,
                   [&](const Model& each) { return !locations_in(each, cause.accident).empty(); })};

    const Rates* const rates = used.rates->rates_for(aircraft);
    if (rates == nullptr) {
        throw InputError("`rates` {} has none for {}", models.rates->name, describe(aircraft));
    }
    const Consequence* const consequence =
        used.consequences->consequence_for(aircraft, cause.accident);
    if (consequence == nullptr) {
        throw InputError("the consequences in {} have none for {} at {} kg",
                         models.consequences->name, accident, aircraft.mtow_kg);
    }
    const std::vector<const Location*> locations = locations_in(*used.locations, cause.accident);
    if (locations.empty()) {
        throw InputError("`location_model` {} has no density for {}", models.locations->name,
                         accident);
    }

    const double per_year = flights.movements * rates->per_million.at(cause.accident) / 1e6;
    if (per_year == 0) return;
    total_risk_weight += per_year * aircraft.mtow_kg / 1000;
    is_illustrative = is_illustrative || used.rates->is_illustrative ||
                      used.consequences->is_illustrative || used.locations->is_illustrative;
    add_once(rate_models, used.rates->name);
    add_once(location_models, used.locations->name);
    add_once(used_rates, rates);
    add_once(used_consequences, consequence);
    for (const Location* const location : locations) {
        add_once(used_locations, location);
        crashes.push_back({density_for(*location, flights, tolerance),
                           disc_for(*consequence, flights), 0, per_year * location->share});
        causes.push_back(cause);
    }
}

int Scenario::density_for(const Location& location, const Flights& flights, double tolerance) {
    const Layout layout{&location, flights.runway,
                        location.frame == Location::Frame::route ? flights.route : nullptr,
                        flights.sector_start, flights.sector_width};
    const auto [known, is_new] =
        density_indices_.try_emplace(layout, static_cast<int>(layouts.size()));
    if (!is_new) return known->second;

    layouts.push_back(layout);
    kernels::Density& density =
        densities.emplace_back(kernels::Density{{}, location.along, location.across});
    if (location.frame == Location::Frame::pad) {
        density.frame = kernels::Sector{flights.runway->start,
                                        airport.angle_of(layout.sector_start + layout.sector_width),
                                        layout.sector_width / 180 * std::numbers::pi};
        return known->second;
    }
    try {
        density.frame = path_for(location, *layout.runway, layout.route, tolerance);
    } catch (const InputError& error) {
        throw InputError("route '{:.60}' (row {} of `routes`) {}", flights.route->name,
                         flights.route->row, error.what());
    }
    density.factor = 1 / kernels::integral_of(density);
    return known->second;
}

int Scenario::disc_for(const Consequence& consequence, const Flights& flights) {
    kernels::Disc disc{.lethality = consequence.lethality};
    std::ranges::transform(
        consequence.a, consequence.b, disc.area.begin(), [&](double a, double b) {
            return flights.crash_area.value_or(a * flights.aircraft.mtow_kg / 1000 + b);
        });
    if (std::ranges::min(disc.area) <= 0) {
        throw InputError(
            "the model has no crash area for it, so give one in a column crash_area_m2");
    }
    const auto [known, is_new] = disc_indices_.try_emplace(disc, static_cast<int>(discs.size()));
    if (is_new) discs.push_back(disc);
    return known->second;
}

}  // namespace terracast::risk
