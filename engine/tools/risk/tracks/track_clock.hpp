// The times of a table of tracks, which has too many rows to parse each in full.
#pragma once

#include "engine/calendar.hpp"
#include "engine/io/table/number_columns.hpp"

namespace terracast::risk {

/// Use a copy on each thread.
class TrackClock {
public:
    /// Finds the columns of times and their form in the table's first rows, which must outlive the
    /// clock and its copies.
    TrackClock(const io::InputTable& head, const std::string& field,
               std::optional<DateOrder> order);

    std::optional<std::size_t> column() const { return time_; }
    bool exists() const { return time_.has_value(); }

    /// Returns a row's seconds, from 1970 in UTC if it has a date. NaN if its cell is empty.
    double seconds_in(const io::Row& row);

    /// Returns the seconds by which the clock of the last row's text is ahead of UTC.
    double offset() const { return offset_; }

private:
    std::string text_in(const io::Row& row) const;
    DateOrder order_of_dates(std::optional<DateOrder> given) const;

    const io::InputTable* head_;
    std::optional<std::size_t> time_;
    std::optional<std::size_t> date_;
    std::optional<io::NumberColumns> numbers_;  ///< Set if the times are numbers.
    double seconds_per_unit_ = 1;
    double zero_ = 0;
    DateOrder order_ = DateOrder::year_first;
    std::string minute_;  ///< The last row's text, with its seconds set to 00.
    double minute_starts_ = 0;
    double offset_ = 0;
};

/// Returns the first column that is not all empty, of the first of `patterns` that has one.
std::optional<std::size_t> preferred_column(const io::InputTable& table,
                                            std::initializer_list<const char*> patterns);

}  // namespace terracast::risk
