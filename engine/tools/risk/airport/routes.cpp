#include "engine/tools/risk/airport/routes.hpp"

#include <algorithm>

#include "engine/io/input_grid.hpp"
#include "engine/tools/risk/model/vocabulary.hpp"

namespace terracast::risk {

namespace {

using kernels::Leg;
using kernels::Vector2;

void add_leg(std::vector<Leg>& legs, Vector2& from, Vector2 to, std::optional<Vector2> via) {
    if (length_of(to - from) < slack) return;
    // An arc's change of heading is twice the angle between its two chords.
    const double turn = via ? 2 * angle_between(*via - from, to - *via) : 0;
    legs.push_back({from, to, std::abs(turn) < 1e-6 ? 0 : turn});
    from = to;
}

Route route_of(const io::Row& row, const std::string& name, const Airport& airport) {
    const auto faulty = [&](const char* why) { return Route{name, row.number, {}, why}; };
    if (!row.shape || row.shape.dimension() != 1) return faulty("is not a line");
    const std::vector<io::Line> lines = row.shape.lines();
    std::vector<Leg> legs;
    Vector2 at = airport.place_of(lines.front().front().at);
    for (const io::Line& line : lines) {
        if (length_of(airport.place_of(line.front().at) - at) > 1) {
            return faulty("has parts that do not follow each other. Merge them into one line");
        }
        for (const auto& [to, via] : line) {
            if (via && length_of(airport.place_of(to) - at) < slack) {
                return faulty("has a whole circle, which could turn either way. Draw two arcs");
            }
            add_leg(legs, at, airport.place_of(to),
                    via ? std::optional(airport.place_of(*via)) : std::nullopt);
        }
    }
    return legs.empty() ? faulty("has no length") : Route{name, row.number, std::move(legs)};
}

}  // namespace

Routes::Routes(const std::string& source, const Airport& airport, const io::InputContext& context) {
    if (source.empty()) return;
    are_given_ = true;
    io::InputTable table = io::InputGrid(airport.grid(), context).read_features(source, "routes");
    if (!table.rows.empty() && std::ranges::all_of(table.rows, [](const io::Row& row) {
            return row.shape && row.shape.dimension() == 0;
        })) {
        throw InputError("{} has points, not lines. Make routes of them with routes_from_tracks.",
                         table.name);
    }
    const std::size_t name = table.required("route", "a field route, with each line's name");
    const std::optional<std::size_t> runway = table.column("runway");
    for (io::Row& row : table.rows) {
        if (row.cells[name].empty()) continue;  // No traffic can take an unnamed route.
        const auto [kept, is_new] =
            routes_.try_emplace({key_of(row.cells[name]), runway ? key_of(row.cells[*runway]) : ""},
                                route_of(row, row.cells[name], airport));
        if (!is_new) {
            throw table.bad_cell(row, name,
                                 fmt::format("is the name of row {} too. Give each route one line, "
                                             "and a name or a field runway of its own",
                                             kept->second.row));
        }
        row.shape = {};
        context.progress.poll();
    }
}

std::vector<std::string> Routes::names() const {
    std::vector<std::string> all;
    all.reserve(routes_.size());
    for (const auto& [key, route] : routes_) {
        all.push_back(key.second.empty() ? route.name : route.name + " on " + key.second);
    }
    return all;
}

const Route* Routes::find(const std::string& name, const Runway& runway) const {
    for (const std::string& tie : {key_of(runway.name), std::string()}) {
        const auto found = routes_.find({key_of(name), tie});
        if (found != routes_.end()) return &found->second;
    }
    return nullptr;
}

}  // namespace terracast::risk
