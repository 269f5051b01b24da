#include "engine/tools/risk/tracks/track_clock.hpp"

#include <algorithm>
#include <cmath>

#include "engine/text.hpp"

namespace terracast::risk {

namespace {

/// Sets the seconds in a text such as "09:15:42.5Z" to 00, and returns what they were.
double take_seconds(std::string& text) {
    const std::size_t first = text.find(':') + 4;
    if (first == 3 || first + 2 > text.size() || text[first - 1] != ':') return 0;
    const std::size_t end = std::min(text.find_first_not_of("0123456789.", first), text.size());
    const std::optional<double> seconds =
        to_number(std::string_view(text).substr(first, end - first));
    if (!seconds || *seconds > 61) return 0;
    text.replace(first, end - first, "00");
    return *seconds;
}

}  // namespace

std::optional<std::size_t> preferred_column(const io::InputTable& table,
                                            std::initializer_list<const char*> patterns) {
    for (const char* const pattern : patterns) {
        for (const std::size_t column : io::columns_named(table.header, pattern)) {
            const auto is_filled = [&](const io::Row& row) { return !row.cells[column].empty(); };
            if (std::ranges::any_of(table.rows, is_filled)) return column;
        }
    }
    return std::nullopt;
}

TrackClock::TrackClock(const io::InputTable& head, const std::string& field,
                       std::optional<DateOrder> order)
    : head_(&head),
      time_(field.empty()
                ? preferred_column(
                      head, {"time_?stamp|time|date_?time|ts|now|epoch|utc|seconds|zeit|tijd",
                             "(t|time|time_?stamp|date_?time|epoch|unix)_.*|"
                             ".*_(time|time_?stamp|utc)|(pos|unix)time|lastposupdate|recorded",
                             "t"})
                : head.named_by(field, "time_field")),
      date_(preferred_column(head, {"date|datum", "date_.*"})) {
    if (!time_) time_ = date_;
    if (date_ == time_) date_.reset();
    if (!time_) return;
    const auto filled = std::ranges::find_if(
        head.rows, [&](const io::Row& row) { return !row.cells[*time_].empty(); });
    if (filled == head.rows.end()) {
        time_.reset();
        return;
    }
    const std::string& first = filled->cells[*time_];
    if (!io::parse_number(first, DecimalMark::point) &&
        !io::parse_number(first, DecimalMark::comma)) {
        order_ = order_of_dates(order);
        return;
    }
    const double value = numbers_.emplace(head, std::vector{*time_}).at(*filled, *time_);
    // Unix time in seconds is under 1e11 until the year 5000. Above that it is in ms, us or ns.
    while (value * seconds_per_unit_ > 1e11) seconds_per_unit_ /= 1000;
    if (head.date_epoch && value > 20'000 && value < 60'000 && value != std::floor(value)) {
        std::tie(seconds_per_unit_, zero_) = std::pair(seconds_per_day, *head.date_epoch);
    } else if (date_ && value >= 0 && value < 240'000) {
        throw head.bad_cell(*filled, *time_,
                            "stands beside a date, so it must be a time of day such as 13:05:42");
    }
}

std::string TrackClock::text_in(const io::Row& row) const {
    const std::string& time = row.cells[time_.value_or(0)];
    const bool has_date = time.find(':') > 2 && time.size() > 9;
    if (has_date || time.empty()) return time;
    return (date_ ? row.cells[*date_] : "1970-01-01") + " " + time;
}

DateOrder TrackClock::order_of_dates(std::optional<DateOrder> given) const {
    constexpr std::size_t stride = 97;
    const auto fits = [&](DateOrder order) {
        for (std::size_t index = 0; index < head_->rows.size(); index += stride) {
            const std::string text = text_in(head_->rows[index]);
            if (!text.empty() && !parse_time(text, order)) return false;
        }
        return true;
    };
    if (fits(DateOrder::year_first)) return DateOrder::year_first;
    if (given) return *given;
    const bool day_first = fits(DateOrder::day_first);
    const bool month_first = fits(DateOrder::month_first);
    if (day_first && month_first) {
        throw head_->bad_cell(
            head_->rows.front(), date_.value_or(time_.value_or(0)),
            "could have the day or the month first. Set `date_order` to day_first "
            "or month_first");
    }
    return day_first ? DateOrder::day_first
                     : (month_first ? DateOrder::month_first : DateOrder::year_first);
}

double TrackClock::seconds_in(const io::Row& row) {
    if (!time_) return 0;
    if (numbers_) return zero_ + seconds_per_unit_ * numbers_->at(row, *time_);
    std::string text = text_in(row);
    if (text.empty()) return std::nan("");
    const double seconds = take_seconds(text);
    if (text != minute_) {
        const std::optional<Time> time = parse_time(text, order_);
        if (!time) {
            throw head_->bad_cell(row, *time_,
                                  "gives no time, such as 2024-06-21T13:05:42Z or Unix seconds");
        }
        offset_ = time->offset.value_or(0);
        minute_starts_ = time->clock - offset_;
        minute_ = std::move(text);
    }
    return minute_starts_ + seconds;
}

}  // namespace terracast::risk
