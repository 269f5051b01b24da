// A table's times: from one column, from a date and a time of day, or from year, month, day and
// hour.
#pragma once

#include "engine/calendar.hpp"
#include "engine/io/table/input_table.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::io {

struct ClockTimes {
    std::vector<Time> times;  ///< Each row's time, as written.
    std::size_t column = 0;   ///< The time column that messages name.
    std::string names;        ///< The time columns' names, in lower case.
    /// True if the times are plain dates, or the starts of ISO 8601 intervals.
    bool are_starts = false;
};

bool has_time_columns(const Row& header);

/// Reads each row's time. Refuses dates that could have the day or the month first, unless the
/// column's name or `order` says which.
ClockTimes read_times(const InputTable& table, std::optional<DateOrder> order, Progress& progress);

}  // namespace terracast::io
