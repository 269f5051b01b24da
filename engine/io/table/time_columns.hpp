// A table's times: from one column, from a date and a time of day, or from year, month, day and
// hour.
#pragma once

#include "engine/calendar.hpp"
#include "engine/io/table/input_table.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::io {

struct ClockTimes {
    std::vector<Time> times;  ///< Of each row, as written.
    std::size_t column = 0;   ///< The one that messages name.
    std::string names;        ///< Of the columns, in lower case.
    /// Whether they are plain dates, or the starts of ISO 8601 intervals.
    bool are_starts = false;
};

bool has_time_columns(const Row& header);

/// Refuses dates that could have the day or the month first, unless the column's name or `order`
/// says which.
ClockTimes read_times(const InputTable& table, std::optional<DateOrder> order, Progress& progress);

}  // namespace terracast::io
