#include "engine/tools/risk/model/model.hpp"

namespace terracast::risk {

namespace {

/// Returns the entry with the greatest `narrowness` among those that fit, or null.
template <class Entry, class Fits, class Narrowness>
const Entry* narrowest(const std::vector<Entry>& entries, Fits fits, Narrowness narrowness) {
    const Entry* best = nullptr;
    for (const Entry& entry : entries) {
        if (fits(entry) && (best == nullptr || narrowness(entry) > narrowness(*best))) {
            best = &entry;
        }
    }
    return best;
}

}  // namespace

const Rates* Model::rates_for(const Aircraft& aircraft) const {
    const Group group = aircraft.group();
    const Category category = group == Group::light ? Category::light : aircraft.category;
    return narrowest(
        rates,
        [&](const Rates& each) {
            return (each.category ? each.category == category : group == Group::heavy) &&
                   (!each.generation || each.generation == aircraft.generation);
        },
        [](const Rates& each) {
            return std::pair(each.category.has_value(), each.generation.has_value());
        });
}

const Consequence* Model::consequence_for(const Aircraft& aircraft, Accident accident) const {
    const auto limit = [](const Consequence& each) { return each.below_kg.value_or(infinity); };
    return narrowest(
        consequences,
        [&](const Consequence& each) {
            return each.group == aircraft.group() && aircraft.mtow_kg < limit(each) &&
                   each.accident.value_or(accident) == accident;
        },
        [&](const Consequence& each) {
            return std::pair(each.accident.has_value(), -limit(each));
        });
}

std::vector<const Location*> Model::locations_for(Accident accident) const {
    std::vector<const Location*> found;
    for (const Location& location : locations) {
        if (location.accident == accident && location.share > 0) found.push_back(&location);
    }
    return found;
}

}  // namespace terracast::risk
