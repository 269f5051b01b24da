// What the columns of a table of tracks mean, by the names that receivers and services give them.
#pragma once

#include "engine/tools/risk/airport/airport.hpp"
#include "engine/tools/risk/routes_from_tracks.hpp"
#include "engine/tools/risk/tracks/track_clock.hpp"
#include "engine/tools/risk/tracks/tracks.hpp"

namespace terracast::risk {

/// Its const functions may be called on any thread. It points into itself, so keep it in one place.
class TrackColumns {
public:
    /// Settles the columns by the table's first part.
    TrackColumns(io::InputTable first_part, const RoutesFromTracksOptions& options,
                 const Airport& airport, const io::InputContext& context);

    static bool is_header(const io::Row& row, const TableOptions& options);

    const io::InputTable& head() const { return head_; }
    const std::string& crs() const { return head_.crs; }
    TrackClock clock() const { return clock_; }

    /// Gives a part's rows their shapes, unless point_in() can read them from plain numbers.
    void place(io::InputTable& part) const;

    /// Returns the place of a row with no shape, in crs(). NaN if it has none.
    Coordinates point_in(const io::Row& row) const;

    /// Says which columns give the flight, the time and the altitude.
    std::string described() const;

    bool has_names() const { return name_.has_value(); }

    /// Returns an empty name if the table has no column of names.
    const std::string& name_in(const io::Row& row) const;
    double altitude_in(const io::Row& row) const;

    /// Returns the cells that facts_in() reads as one text, to tell when they change.
    std::string facts_key(const io::Row& row) const;
    FlightFacts facts_in(const io::Row& row) const;

private:
    using OptionalColumn = std::optional<std::size_t>;

    void find_places(const Airport& airport, const io::InputContext& context);

    io::InputTable head_;
    const TableOptions* table_options_;
    Warn warn_;
    TrackClock clock_;
    OptionalColumn name_, altitude_, position_, category_, generation_, type_, period_, phase_;
    std::optional<WeightColumn> weight_;
    std::optional<std::array<std::size_t, 2>> xy_;
    std::optional<io::NumberColumns> xy_numbers_, altitudes_, weights_;
};

}  // namespace terracast::risk
