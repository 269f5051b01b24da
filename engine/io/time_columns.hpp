#pragma once

#include "engine/io/sheet.hpp"

namespace terracast::io {

/// Reads a table's times, from one column or from a date and a time of day.
class TimeColumns {
public:
    static bool are_in(const Row& header);

    /// Times with no offset take the header's, as in "time (UTC+1)", or else `utc_offset` in hours.
    TimeColumns(const Sheet& sheet, std::optional<double> utc_offset);

    /// The one that messages name.
    std::size_t column() const { return date_.value_or(time_.value_or(0)); }

    /// Their names, in lower case.
    const std::string& names() const { return names_; }
    bool hold_only_dates() const;

    double instant_in(const Row& row) const;

private:
    std::string text_in(const Row& row) const;

    const Sheet* sheet_;
    std::optional<std::size_t> date_;
    std::optional<std::size_t> time_;
    std::string names_;
    std::optional<double> offset_;
};

}  // namespace terracast::io
