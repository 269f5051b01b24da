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

/// Warns if a row takes the rates for an unknown generation, which are many times the newest's.
void check_generations(const Traffic& traffic, const Model& model, const Warn& warn) {
    for (const Flights& flights : traffic.rows) {
        Aircraft newest = flights.aircraft;
        newest.generation = newest.generation.value_or(3);
        if (model.rates_for(newest) == model.rates_for(flights.aircraft)) continue;
        warn(
            fmt::format("{} has {}, first in row {}. It takes the rates for an unknown generation.",
                        traffic.name, flights.aircraft.described(), flights.row));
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
    : airport(options, context),
      routes(options.routes, airport, context),
      options_(&options),
      warn_(context.warn),
      models_(options, context) {
    const AircraftTypes types = AircraftTypes::read(options.aircraft_types, context);
    FaultList faults;
    for (int table = 0; const std::string& source : options.traffic) {
        const Traffic& read =
            traffic.emplace_back(read_traffic(source, airport, routes, types, context, faults));
        for (const Flights& flights : read.rows) {
            try {
                for (const Accident type : accidents_of(flights.aircraft.group(), flights.phase)) {
                    add({table, &flights, type});
                }
            } catch (const InputError& error) {
                faults.add(read.name, flights.row, error.what());
            }
            context.progress.poll();
        }
        check_generations(read, models_.rates_of(table++), warn_);
    }
    faults.throw_if_any();
    if (crashes.empty()) throw InputError("`traffic` has no movements, or their rates are all 0.");
    for (const std::string& message : straightened_.messages()) {
        warn_(message + " Its traffic is taken along the runway's axis.");
    }
    check_that_routes_count();
}

std::vector<const Model*> Scenario::used_models() const {
    std::vector<const Model*> all;
    for (const auto& models : {location_models, rate_models, consequence_models}) {
        for (const Model* const model : models) add_once(all, model);
    }
    return all;
}

void Scenario::check_that_routes_count() const {
    const auto names_a_route = [](const Cause& cause) { return cause.flights->route != nullptr; };
    const auto follows_routes = [](const Location* location) {
        return location->frame == Location::Frame::route;
    };
    if (std::ranges::none_of(causes, names_a_route) ||
        std::ranges::any_of(used_locations, follows_routes)) {
        return;
    }
    warn_("`routes` have no effect, since the crash-location model lies along the runways' axes.");
}

void Scenario::add(const Cause& cause) {
    const Flights& flights = *cause.flights;
    const Aircraft& aircraft = flights.aircraft;
    const Models used = models_.choose(cause.table, aircraft, cause.accident);
    const Rates* const rates = used.rates->rates_for(aircraft);
    const Consequence* const consequence =
        used.consequences->consequence_for(aircraft, cause.accident);

    const double per_year = flights.movements * rates->per_million.at(cause.accident) / 1e6;
    if (per_year == 0) return;
    total_risk_weight += per_year * aircraft.mtow_kg / 1000;
    add_once(rate_models, used.rates);
    add_once(consequence_models, used.consequences);
    add_once(location_models, used.locations);
    add_once(used_rates, rates);
    add_once(used_consequences, consequence);
    for (const Location* const location : used.locations->locations_for(cause.accident)) {
        add_once(used_locations, location);
        crashes.push_back({density_for(*location, cause), disc_for(*consequence, flights), 0,
                           per_year * location->share});
        causes.push_back(cause);
    }
}

/// Returns how the row's route leaves its runway, or null if its traffic keeps to the axis.
const Departure* Scenario::departure_for(const Cause& cause) {
    const Flights& flights = *cause.flights;
    if (flights.route == nullptr) return nullptr;
    const std::tuple key{flights.route, flights.runway, flights.phase};
    if (departures_.contains(key)) return &departures_.at(key);

    const std::string name =
        fmt::format("route '{:.60}' (row {} of `routes`)", flights.route->name, flights.route->row);
    try {
        departures_[key] = departure_of(*flights.route, *flights.runway, flights.phase, airport,
                                        {options_->route_tolerance, options_->route_gap});
    } catch (const InputError& error) {
        const std::string why = name + " " + error.what();
        if (options_->bad_routes == BadRoutes::refuse) throw InputError("{}", why);
        straightened_.add(traffic[cause.table].name, flights.row, why.substr(0, why.rfind(". ")));
        return nullptr;
    }
    const Departure& departure = departures_.at(key);
    const kernels::Leg& leg = departure.legs[departure.leaving];
    const Outward outward(*flights.runway, flights.phase);
    const double aside = std::min(outward.aside(leg.from), outward.aside(leg.to));
    if (options_->route_tolerance > Tolerance{}.across && aside > 2 * Tolerance{}.across) {
        warn_(fmt::format("The {} lies {:.0f} m to the side of runway {}, and so does its risk.",
                          name, aside, flights.runway->name));
    }
    return &departure;
}

int Scenario::density_for(const Location& location, const Cause& cause) {
    const Flights& flights = *cause.flights;
    const Departure* const departure =
        location.frame == Location::Frame::route ? departure_for(cause) : nullptr;
    const Layout layout{&location, flights.runway, departure != nullptr ? flights.route : nullptr,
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
    } else {
        density.frame = path_for(location, *layout.runway, departure);
        density.factor = 1 / kernels::integral_of(density);
    }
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
