#include "engine/risk/routes.hpp"

#include <algorithm>

#include "engine/io/features.hpp"
#include "engine/risk/vocabulary.hpp"

namespace terracast::risk {

namespace {

using kernels::Leg;
using kernels::Place;

/// Metres. Places that are nearer are one.
constexpr double hair = 0.01;

void add_leg(std::vector<Leg>& legs, Place& from, Place to, std::optional<Place> via) {
    if (length_of(to - from) < hair) return;
    // An arc turns twice as far as its two chords do.
    const double turn = via ? 2 * angle_between(*via - from, to - *via) : 0;
    legs.push_back({from, to, std::abs(turn) < 1e-6 ? 0 : turn});
    from = to;
}

std::vector<Leg> legs_of(const io::Sheet& sheet, const io::Row& row, const Airport& airport) {
    if (!row.shape || row.shape.dimension() != 1) throw sheet.bad_row(row, "it must be a line");
    const std::vector<io::Line> lines = row.shape.lines();
    std::vector<Leg> legs;
    Place at = airport.place_of(lines.front().front().at);
    for (const io::Line& line : lines) {
        if (length_of(airport.place_of(line.front().at) - at) > 1) {
            throw sheet.bad_row(row,
                                "its parts do not follow each other. Merge them into one line");
        }
        for (const auto& [to, via] : line) {
            if (via && length_of(airport.place_of(to) - at) < hair) {
                throw sheet.bad_row(
                    row, "it has a whole circle, which could turn either way. Draw two arcs");
            }
            add_leg(legs, at, airport.place_of(to),
                    via ? std::optional(airport.place_of(*via)) : std::nullopt);
        }
    }
    if (legs.empty()) throw sheet.bad_row(row, "it has no length");
    return legs;
}

}  // namespace

Routes::Routes(const std::string& source, const Airport& airport, const Warn& warn,
               Progress& progress) {
    if (source.empty()) return;
    io::Sheet sheet = io::read_features(source, "routes", progress);
    io::move_to(airport.grid().crs, sheet, warn, progress);
    files_ = sheet.files;
    const std::size_t name = sheet.required("route", "a field route, with each line's name");
    const std::optional<std::size_t> runway = sheet.column("runway");
    for (io::Row& row : sheet.rows) {
        if (row.cells[name].empty()) throw sheet.bad_row(row, "it has no name in the field route");
        const auto [kept, is_new] =
            routes_.try_emplace({key_of(row.cells[name]), runway ? key_of(row.cells[*runway]) : ""},
                                Route{row.cells[name], row.number, legs_of(sheet, row, airport)});
        if (!is_new) {
            throw sheet.bad_cell(
                row, name,
                fmt::format("is the name of row {} too. Give each route one line, and a name or a "
                            "field runway of its own",
                            kept->second.row));
        }
        row.shape = {};
        progress.poll();
    }
}

std::vector<std::string> Routes::names() const {
    std::vector<std::string> all;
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
