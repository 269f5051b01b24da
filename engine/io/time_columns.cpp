#include "engine/io/time_columns.hpp"

#include <algorithm>
#include <regex>

#include "engine/calendar.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

const std::string time_names = "(time|timestamp|date_?time|period)(_.*)?";
const std::string date_names = "date(_(?!time).*)?";

/// Nothing also for a number after "UTC" that cannot be read, since that is not UTC itself.
std::optional<double> offset_named_in(std::string names) {
    static const std::regex zone(R"((?:utc|gmt)(?:([+-][0-9:]+)(?![.,0-9:]))?([^a-z]*))");
    std::erase_if(names, [](char letter) { return letter == ' ' || letter == '_'; });
    std::smatch parts;
    if (!std::regex_search(names, parts, zone)) return std::nullopt;
    if (parts[1].matched) return parse_utc_offset(parts[1].str());
    return parts[2].str().find_first_of("123456789") == std::string::npos ? std::optional(0.0)
                                                                          : std::nullopt;
}

/// One such as CEST, PDT or BST. Some of them stand for several zones, so none is read.
std::optional<std::string> abbreviation_in(const std::string& names) {
    static const std::regex zone("[^a-z]([a-z]{1,2}[des]t)[^a-z]");
    std::smatch parts;
    if (!std::regex_search(names, parts, zone)) return std::nullopt;
    return upper_case(parts[1].str());
}

}  // namespace

bool TimeColumns::are_in(const Row& header) {
    return !columns_named(header, time_names + "|" + date_names).empty();
}

TimeColumns::TimeColumns(const Sheet& sheet, std::optional<double> utc_offset)
    : sheet_(&sheet), date_(sheet.column(date_names)), time_(sheet.column(time_names)) {
    for (const std::optional<std::size_t>& column : {date_, time_}) {
        if (column) names_ += lower_case(sheet.header.cells[*column].substr(0, 100)) + " ";
    }
    offset_ = offset_named_in(names_);
    if (!offset_ && utc_offset) offset_ = *utc_offset * seconds_per_hour;
}

std::string TimeColumns::text_in(const Row& row) const {
    const std::string time = time_ ? row.cells[*time_] : "";
    return !date_ || Time::parse(time) ? time : row.cells[*date_] + " " + time;
}

bool TimeColumns::hold_only_dates() const {
    return std::ranges::all_of(sheet_->rows, [&](const Row& row) {
        return trimmed(text_in(row)).size() <= std::string_view("2024-06-21").size();
    });
}

double TimeColumns::instant_in(const Row& row) const {
    const std::optional<Time> time = Time::parse(text_in(row));
    if (!time) {
        throw sheet_->bad_cell(row, column(),
                               "gives no time with the year first, as in 2024-06-21T13:00+02:00");
    }
    if (const std::optional<double> offset = time->offset ? time->offset : offset_) {
        return time->clock - *offset;
    }
    if (const std::optional<std::string> zone = abbreviation_in(names_)) {
        throw sheet_->bad_cell(
            row, column(),
            fmt::format(
                "has no offset, and an abbreviation such as {} in the header is not read. Set "
                "`utc_offset` to its hours ahead of UTC, or head the column as in 'time (UTC+2)'",
                *zone));
    }
    throw sheet_->bad_cell(row, column(),
                           "names no time zone. Set `utc_offset` to its hours ahead of UTC");
}

}  // namespace terracast::io
