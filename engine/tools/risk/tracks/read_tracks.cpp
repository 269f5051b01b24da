#include "engine/tools/risk/tracks/read_tracks.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "engine/execution/device_choice.hpp"
#include "engine/io/table/long_table.hpp"
#include "engine/tools/risk/tracks/track_columns.hpp"

namespace terracast::risk {

namespace {

/// The tracks in one part of the table. Their fixes' facts are indices into its own.
struct TablePart {
    std::vector<Track> lines;
    std::vector<Track> of_points;
    std::vector<FlightFacts> facts;
    std::int64_t blank_rows = 0;
    int first_blank_row = 0;
};

class TrackReader {
public:
    TrackReader(const RoutesFromTracksOptions& options, const Airport& airport,
                const io::InputContext& context, std::size_t memory_limit)
        : options_(options), airport_(airport), context_(context), memory_limit_(memory_limit) {}

    void begin(const io::InputTable& head) {
        columns_ = std::make_unique<TrackColumns>(head, options_, airport_, context_);
        tracks_.name = head.name;
        tracks_.columns = columns_->described();
        TrackClock clock = columns_->clock();
        for (const io::Row& row : head.rows) {
            tracks_.epoch = std::floor(clock.seconds_in(row));
            if (std::isfinite(tracks_.epoch)) break;
        }
        constexpr double year_1973 = 1e8;
        tracks_.has_clock = tracks_.epoch > year_1973;
        tracks_.utc_offset = clock.offset();

        const Crs own = Crs::parse(columns_->crs(), "tracks");
        const Crs& of_grid = airport_.grid().crs;
        if (own.is_on_globe() && of_grid.is_on_globe() && !own.same_plane_as(of_grid)) {
            target_crs_ = of_grid.wkt();
        }
    }

    TablePart convert(io::InputTable& table) {
        columns_->place(table);
        TrackClock clock = columns_->clock();
        const std::optional<Transformation>& to_grid = transformation();
        TablePart part;
        std::unordered_map<std::string, std::size_t> track_indices;
        std::unordered_map<std::string, std::size_t> facts_indices;
        for (const io::Row& row : table.rows) {
            const bool is_line = row.shape && row.shape.dimension() > 0;
            const double second = is_line ? 0 : clock.seconds_in(row) - tracks_.epoch;
            const auto offset = static_cast<int>(clock.offset());
            const auto [facts, has_new_facts] = facts_indices.try_emplace(
                columns_->facts_key(row) + std::to_string(offset), part.facts.size());
            if (has_new_facts) part.facts.emplace_back(columns_->facts_in(row)).utc_offset = offset;
            const Fix blank{.facts = static_cast<std::uint16_t>(facts->second)};
            if (is_line) {
                part.lines.push_back(track_along(row, blank, to_grid));
                continue;
            }
            const Coordinates at =
                row.shape ? row.shape.lines().front().front().at : columns_->point_in(row);
            const std::string& name = columns_->name_in(row);
            if (!std::isfinite(at.x + at.y + second) || (name.empty() && columns_->has_names())) {
                if (part.blank_rows++ == 0) part.first_blank_row = row.number;
                continue;
            }
            const auto [track, is_new] = track_indices.try_emplace(name, part.of_points.size());
            if (is_new) part.of_points.push_back({name, {}, clock.exists()});
            if (const auto fix = placed(blank, at, to_grid, options_.route_length + margin)) {
                part.of_points[track->second].fixes.push_back(timed(*fix, second, row));
            }
        }
        return part;
    }

    void store(TablePart& part) {
        const std::vector<std::uint16_t> facts =
            values_of(part.facts, [&](const FlightFacts& each) { return index_of(each); });
        for (auto* const tracks : {&part.lines, &part.of_points}) {
            for (Track& track : *tracks) {
                for (Fix& fix : track.fixes) fix.facts = facts[fix.facts];
                append(track, /*may_go_on=*/tracks == &part.of_points);
            }
        }
        if (blank_rows_ == 0) first_blank_row_ = part.first_blank_row;
        blank_rows_ += part.blank_rows;
        if (megabytes(bytes_) <= memory_limit_) return;
        throw InputError(
            "{} needs more memory than the `memory_limit` of {} MB. Raise it, or give fewer "
            "flights and scale them with `movements`.",
            tracks_.name, memory_limit_);
    }

    Tracks finish() {
        if (!track_indices_.empty() && !columns_->clock().exists()) {
            context_.warn(
                tracks_.name +
                " has no column of times, so its rows are taken as in the order flown, and "
                "each name as one flight. If it has one, set `time_field`.");
        }
        if (blank_rows_ > 0) {
            context_.warn(
                fmt::format("{}: left out {} with no position, time or name, the first in row {}.",
                            tracks_.name, blank_rows_, first_blank_row_));
        }
        return std::move(tracks_);
    }

private:
    /// Fixes are kept this many metres beyond `route_length`, which counts from a runway's end.
    static constexpr double margin = 15'000;

    /// Returns this thread's transformation to the grid, if one is needed. PROJ's are not shared.
    const std::optional<Transformation>& transformation() {
        std::optional<Transformation>& own = transformations_.local();
        if (!own && !target_crs_.empty()) {
            own.emplace(Crs::parse(columns_->crs(), "tracks"), Crs::parse(target_crs_, "crs"));
        }
        return own;
    }

    std::optional<Fix> placed(Fix fix, Coordinates at, const std::optional<Transformation>& to_grid,
                              double reach) const {
        const std::optional<Coordinates> on_map = to_grid ? (*to_grid)(at) : at;
        if (!on_map) return std::nullopt;
        const kernels::Vector2 place = airport_.place_of(*on_map);
        if (!(dot(place, place) < reach * reach)) return std::nullopt;
        fix.x = static_cast<float>(place.x);
        fix.y = static_cast<float>(place.y);
        return fix;
    }

    Fix timed(Fix fix, double second, const io::Row& row) const {
        if (std::abs(second) > 2e9) {
            throw columns_->head().bad_row(row, "its time is over 60 years from the first row's");
        }
        fix.second = static_cast<std::int32_t>(std::floor(second));
        if (const double altitude = columns_->altitude_in(row); std::isfinite(altitude)) {
            fix.altitude = static_cast<std::int16_t>(
                std::clamp(altitude / Fix::altitude_step, -32'000.0, 32'000.0));
        }
        return fix;
    }

    Track track_along(const io::Row& row, Fix blank,
                      const std::optional<Transformation>& to_grid) const {
        if (row.shape.dimension() == 2) {
            throw columns_->head().bad_row(row, "it must be a point or a line");
        }
        const std::string& name = columns_->name_in(row);
        Track track{name.empty() ? fmt::format("row {}", row.number) : name};
        // A drawn line may have its next vertex far away.
        constexpr double reach = 500'000;
        for (const io::Line& line : row.shape.in_short_chords().lines()) {
            for (const io::Vertex& vertex : line) {
                if (const auto fix = placed(blank, vertex.at, to_grid, reach)) {
                    track.fixes.push_back(*fix);
                }
            }
        }
        return track;
    }

    std::uint16_t index_of(const FlightFacts& facts) {
        const auto [known, is_new] = facts_indices_.try_emplace(facts, tracks_.facts.size());
        if (is_new) tracks_.facts.push_back(facts);
        constexpr std::size_t most = std::numeric_limits<std::uint16_t>::max();
        if (known->second < most) return static_cast<std::uint16_t>(known->second);
        throw InputError("{} has over the limit of {} different aircraft. Round their weights.",
                         tracks_.name, most);
    }

    void append(Track& track, bool may_go_on) {
        // What a track takes besides its fixes: its name, its entry in the index, and a movement.
        constexpr std::size_t bytes_per_track = 800;
        const std::size_t next = tracks_.all.size();
        const std::size_t index =
            may_go_on ? track_indices_.try_emplace(track.name, next).first->second : next;
        if (index == next) {
            tracks_.all.push_back({std::move(track.name), {}, track.is_timed});
            bytes_ += bytes_per_track;
        }
        std::vector<Fix>& fixes = tracks_.all[index].fixes;
        const std::size_t room = fixes.capacity();
        // Growing by a quarter wastes less than a vector's own doubling.
        if (const std::size_t size = fixes.size() + track.fixes.size(); size > room) {
            fixes.reserve(std::max(size, room + room / 4));
        }
        fixes.insert(fixes.end(), track.fixes.begin(), track.fixes.end());
        bytes_ += sizeof(Fix) * (fixes.capacity() - room);
    }

    const RoutesFromTracksOptions& options_;
    const Airport& airport_;
    const io::InputContext& context_;
    std::size_t memory_limit_;
    std::unique_ptr<TrackColumns> columns_;
    std::string target_crs_;  ///< The grid's, if it is not that of the tracks.
    tbb::enumerable_thread_specific<std::optional<Transformation>> transformations_;
    Tracks tracks_;
    std::unordered_map<std::string, std::size_t> track_indices_;
    std::map<FlightFacts, std::size_t> facts_indices_{{{}, 0}};
    std::size_t bytes_ = 0;
    std::int64_t blank_rows_ = 0;
    int first_blank_row_ = 0;
};

}  // namespace

Tracks read_tracks(const RoutesFromTracksOptions& options, const Airport& airport,
                   const io::InputContext& context, std::size_t memory_limit,
                   const std::function<void()>& on_open) {
    TrackReader reader(options, airport, context, memory_limit);
    io::read_long_table(
        options.tracks, "tracks",
        {.is_header = [&](const io::Row& row) { return TrackColumns::is_header(row, options); },
         .wanted_columns = "flight, time, and lon and lat, x and y, or WKT",
         .has_dates = true},
        context,
        {.begin =
             [&](const io::InputTable& head) {
                 on_open();
                 reader.begin(head);
             },
         .convert = [&](io::InputTable& table) -> std::function<void()> {
             return [&reader, part = reader.convert(table)]() mutable { reader.store(part); };
         }});
    return reader.finish();
}

}  // namespace terracast::risk
