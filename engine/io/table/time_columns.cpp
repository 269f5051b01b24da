#include "engine/io/table/time_columns.hpp"

#include <algorithm>
#include <cmath>
#include <regex>

#include "engine/io/table/number_columns.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

using OptionalColumn = std::optional<std::size_t>;

constexpr std::array all_orders{DateOrder::year_first, DateOrder::day_first,
                                DateOrder::month_first};

OptionalColumn first_named(const Row& header, std::initializer_list<const char*> patterns) {
    for (const char* const pattern : patterns) {
        const std::vector<std::size_t> found = columns_named(header, pattern);
        if (!found.empty()) return found.front();
    }
    return std::nullopt;
}

/// A table's date and time columns, any of which may be missing. The short names are those of NASA
/// POWER and UMEP.
struct TimeColumns {
    explicit TimeColumns(const Row& header)
        : date(first_named(header, {"(date|datum)(_(?!time).*)?"})),
          time(first_named(
              header,
              {"time|timestamp|date[_/]?time", "(period|time|timestamp)_end(_.*)?",
               "(time|timestamp|date[_/]?time|period)(_(?!zone|step).*)?",
               "(#_?)?observation_period|(local|utc|valid)_(date_?)?time|(uhr)?zeit|tijd"})),
          year(first_named(header, {"year|yr|yyyy|%?iy"})),
          month(first_named(header, {"month|mo|mon"})),
          day(first_named(header, {"day|dy"})),
          day_of_year(first_named(header, {"doy|day_of_year", "id"})),
          hour(first_named(header, {"hour|hr|hh|it"})),
          minute(first_named(header, {"minute|min|mn|imin"})),
          second(first_named(header, {"second|sec"})) {
        if (date || time || has_split_date()) return;
        // pandas gives its index no name.
        time = first_named(header, {"|unnamed:_0|index"});
    }

    bool has_split_date() const { return year && ((month && day) || day_of_year); }

    OptionalColumn date, time, year, month, day, day_of_year, hour, minute, second;
};

/// Turns each row's cells into one text of a date and a time.
class TimeTexts {
public:
    TimeTexts(const InputTable& table, const TimeColumns& columns)
        : input_table_(table), columns_(columns) {}

    std::string of(const Row& row) const {
        std::string time = columns_.time ? cell_text(row, *columns_.time) : "";
        if (columns_.time && (has_date(time) || (!columns_.date && !columns_.has_split_date()))) {
            return time;
        }
        if (!columns_.time && columns_.hour) time = clock_in(row);
        return (columns_.date ? cell_text(row, *columns_.date) : date_in(row)) + " " + time;
    }

private:
    static bool has_date(const std::string& text) {
        return text.size() >= 10 && std::ranges::any_of(all_orders, [&](DateOrder order) {
                   return parse_time(text, order).has_value();
               });
    }

    /// Returns a cell's text, with Excel's serial day numbers and Unix times spelt out.
    std::string cell_text(const Row& row, std::size_t column) const {
        const std::string& text = row.cells[column];
        const double number = to_number(replaced(text, ",", ".")).value_or(-1);
        if (number >= 1e8 && number < 1.9e9) return Zone{}.text_at(number);  // Below 1900010100.
        const bool holds_dates =
            column == (columns_.date ? columns_.date : columns_.time) && !columns_.has_split_date();
        // A CSV file has serial numbers where cells had no date format. Accept 1954 to 2064.
        const bool is_serial = input_table_.date_epoch
                                   ? number >= 0 && number < 100'000
                                   : number >= 20'000 && number < 60'000 && holds_dates;
        if (!is_serial) return text;
        const double seconds = std::round(number * seconds_per_day);
        if (number <= 1) {
            const auto whole = static_cast<int>(seconds);
            return fmt::format("{:02}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
        }
        if (number < 10'000) return text;  // A time of day such as 13 or 1330.
        const double epoch =
            input_table_.date_epoch.value_or(Zone{}.midnight_of(std::chrono::year(1899) / 12 / 30));
        const std::string spelt = to_text(Time{epoch + seconds});
        return spelt.ends_with("T00:00:00") ? spelt.substr(0, spelt.find('T')) : spelt;
    }

    int whole_number(const Row& row, OptionalColumn column) const {
        if (!column) return 0;
        const std::string& text = row.cells[*column];
        const double value = to_number(replaced(text, ",", ".")).value_or(-1);
        if (value >= 0 && value <= 3000 && value == std::trunc(value)) {
            return static_cast<int>(value);
        }
        throw input_table_.bad_cell(row, *column, "is no whole number of a date or a time");
    }

    std::string date_in(const Row& row) const {
        const std::chrono::year year(whole_number(row, columns_.year));
        if (columns_.month && columns_.day) {
            return fmt::format("{}-{}-{}", static_cast<int>(year),
                               whole_number(row, columns_.month), whole_number(row, columns_.day));
        }
        return to_text(std::chrono::sys_days(year / 1 / 1) +
                       std::chrono::days(whole_number(row, columns_.day_of_year) - 1));
    }

    std::string clock_in(const Row& row) const {
        if (columns_.hour && row.cells[*columns_.hour].find(':') != std::string::npos) {
            return row.cells[*columns_.hour];
        }
        return fmt::format("{:02}:{:02}:{:02}", whole_number(row, columns_.hour),
                           whole_number(row, columns_.minute), whole_number(row, columns_.second));
    }

    const InputTable& input_table_;
    const TimeColumns& columns_;
};

/// Returns the date order that a column's name states, as in "Date (MM/DD/YYYY)".
std::optional<DateOrder> order_named_in(const std::string& names) {
    static const std::regex day_first(R"(\b(dd?|tt)[-/.]mm?[-/.](yy|jj))");
    static const std::regex month_first(R"(\bmm?[-/.]dd?[-/.]yy)");
    if (std::regex_search(names, day_first)) return DateOrder::day_first;
    if (std::regex_search(names, month_first)) return DateOrder::month_first;
    return std::nullopt;
}

/// Parses the texts as times, and stops at the first that is not valid in `order`.
std::vector<Time> parse_all(const std::vector<std::string>& texts, DateOrder order,
                            Progress& progress) {
    std::vector<Time> times;
    for (const std::string& text : texts) {
        const std::optional<Time> time = parse_time(text, order);
        if (!time) break;
        times.push_back(*time);
        progress.poll();
    }
    return times;
}

std::vector<Time> times_of(const std::vector<std::string>& texts, std::optional<DateOrder> stated,
                           const InputTable& table, std::size_t column, Progress& progress) {
    std::vector<Time> longest;
    for (const DateOrder order : all_orders) {
        if (stated && order != *stated && order != DateOrder::year_first) continue;
        std::vector<Time> times = parse_all(texts, order, progress);
        if (times.size() == texts.size() && longest.size() == texts.size()) {
            const auto [differs, _] =
                std::ranges::mismatch(times, longest, {}, &Time::clock, &Time::clock);
            if (differs == times.end()) continue;
            throw table.bad_cell(table.rows[differs - times.begin()], column,
                                 "could have the day or the month first, like every date here. Set "
                                 "`date_order` to day_first or month_first");
        }
        if (times.size() > longest.size()) longest = std::move(times);
    }
    if (longest.size() == texts.size()) return longest;
    throw table.bad_cell(table.rows[longest.size()], column,
                         longest.empty() ? "gives no date and time, such as 2024-06-21T13:00+02:00"
                                         : "gives no date and time like those of the rows above");
}

}  // namespace

bool has_time_columns(const Row& header) {
    const TimeColumns columns(header);
    return columns.date || columns.time || columns.has_split_date();
}

ClockTimes read_times(const InputTable& table, std::optional<DateOrder> order, Progress& progress) {
    const TimeColumns columns(table.header);
    ClockTimes result{.column =
                          columns.date.value_or(columns.time.value_or(columns.year.value_or(0)))};
    for (const OptionalColumn column : {columns.date, columns.time, columns.hour}) {
        if (column) result.names += lower_case(table.header.cells[*column].substr(0, 100)) + " ";
    }

    const TimeTexts spelling(table, columns);
    std::vector<std::string> texts;
    for (const Row& row : table.rows) {
        std::string& text = texts.emplace_back(spelling.of(row));
        // An ISO 8601 interval is two times with a slash between them.
        if (const std::size_t slash = text.find('/', text.find('T')); slash != std::string::npos) {
            text.resize(slash);
            result.are_starts = true;
        }
        progress.poll();
    }
    result.times = times_of(texts, order ? order : order_named_in(result.names), table,
                            result.column, progress);
    const auto is_plain_date = [](const std::string& text) {
        return text.find(':') == std::string::npos;
    };
    const auto is_midnight = [](const Time& time) {
        return std::fmod(time.clock, seconds_per_day) == 0;
    };
    result.are_starts = result.are_starts || (std::ranges::all_of(texts, is_plain_date) &&
                                              std::ranges::all_of(result.times, is_midnight));
    return result;
}

}  // namespace terracast::io
