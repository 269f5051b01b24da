// A user's table as rows of text, from a CSV file, a spreadsheet or any layer.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/errors.hpp"
#include "engine/io/table/table_options.hpp"
#include "engine/io/vector/shape.hpp"

namespace terracast::io {

struct Row {
    int number = 0;                  ///< The row's number, from 1.
    std::vector<std::string> cells;  ///< Trimmed text. Non-UTF-8 bytes are escaped, as \xe9.
    Shape shape;
    bool is_utf8 = true;

    /// Appends a cell, escaping bytes that are not UTF-8. Keywords and numbers then read alike in
    /// any encoding, and messages are UTF-8.
    void add_cell(std::string_view bytes);
};

/// Returns the columns whose name, in lower case and with "_" between words, matches the regular
/// expression `pattern`. A unit in brackets may follow.
std::vector<std::size_t> columns_named(const Row& header, const std::string& pattern);

struct InputTable {
    std::string name;        ///< The table's name in messages.
    std::vector<Row> notes;  ///< The rows above the header.
    Row header;
    std::vector<Row> rows;            ///< Each as long as the header. Empty ones are left out.
    std::vector<bool> holds_numbers;  ///< True for a database's real-number fields.
    bool is_layer = false;            ///< The source has its own geometry.
    bool is_workbook = false;         ///< A spreadsheet: numeric cells have a decimal point.
    std::string crs;                  ///< The shapes' CRS, as WKT or a code.
    std::optional<DecimalMark> decimal_mark;  ///< The decimal mark that the user gave.
    /// Day 0 in seconds from 1970, if dates are serial numbers of days, as in Excel.
    std::optional<double> date_epoch;

    /// The column, if any, by which messages name a row besides its number.
    std::optional<std::size_t> names;

    std::string_view name_of(const Row& row) const {
        return names ? std::string_view(row.cells[*names]) : "";
    }

    /// Returns the one column that columns_named() finds, if any. Throws if there are several.
    std::optional<std::size_t> column(const std::string& pattern) const;

    /// Returns the column that matches `pattern`, or throws lacks(wanted) if there is none.
    std::size_t required(const std::string& pattern, std::string_view wanted) const;

    /// Returns the column that a user means by `field`, or throws an error that names `parameter`.
    std::size_t named_by(const std::string& field, std::string_view parameter) const;

    /// Makes an error that says that the table needs `wanted`, and lists its columns.
    InputError lacks(std::string_view wanted) const;

    /// Makes an error that gives the file and the row, followed by `why`.
    InputError bad_row(const Row& row, std::string_view why) const;

    /// Throws if a row's `given` name, which results will carry, was not in UTF-8.
    void check_name(const Row& row, std::string_view given) const;

    /// Makes an error that gives the file, the row, the column and its text, followed by `why`.
    InputError bad_cell(const Row& row, std::size_t column, std::string_view why) const;
};

/// The column that a user means by `name`: that exact name, or else in any letter case and with any
/// unit in brackets after it.
std::optional<std::size_t> column_called(const Row& header, const std::string& name);

/// Advice that ends an error message about text that is not UTF-8.
inline constexpr std::string_view encoding_advice =
    "Save the file as UTF-8, or set `encoding`: Excel's plain CSV is Windows-1252 in western "
    "Europe and the Americas";

}  // namespace terracast::io
