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
    int number = 0;                  ///< From 1.
    std::vector<std::string> cells;  ///< Trimmed. Bytes that are not UTF-8 are spelt as \xe9.
    Shape shape;
    bool is_utf8 = true;

    /// Appends a cell. Keywords and numbers then read alike in any encoding, and messages are
    /// UTF-8.
    void add_cell(std::string_view bytes);
};

/// The columns whose name fits the pattern, in lower case and with "_" between words. A unit in
/// brackets may follow.
std::vector<std::size_t> columns_named(const Row& header, const std::string& pattern);

struct InputTable {
    std::string name;  ///< For messages.
    std::vector<std::string> files;
    std::vector<Row> notes;  ///< The rows above the header.
    Row header;
    std::vector<Row> rows;            ///< Each as long as the header. Empty ones are left out.
    std::vector<bool> holds_numbers;  ///< The fields of a database that are numeric.
    bool is_layer = false;            ///< With a geometry of its own.
    bool is_workbook = false;         ///< Its numeric cells have a decimal point.
    std::string crs;                  ///< Of the shapes, as WKT or a code.
    std::optional<DecimalMark> decimal_mark;  ///< As the user states it.
    /// Where dates are serial numbers of days, as in Excel: day 0, in seconds from 1970.
    std::optional<double> date_epoch;

    /// The column, if any, by which messages name a row besides its number.
    std::optional<std::size_t> names;

    std::string_view name_of(const Row& row) const {
        return names ? std::string_view(row.cells[*names]) : "";
    }

    /// The one of columns_named(), if any. Several are an error.
    std::optional<std::size_t> column(const std::string& pattern) const;

    /// The same, or an error that says that it needs `wanted`.
    std::size_t required(const std::string& pattern, std::string_view wanted) const;

    /// An error that says that it needs `wanted`, and lists its columns.
    InputError lacks(std::string_view wanted) const;

    /// An error that gives the file and the row. `why` reads on from that.
    InputError bad_row(const Row& row, std::string_view why) const;

    /// An error that gives the file, the row, the column and its text. `why` reads on from that.
    InputError bad_cell(const Row& row, std::size_t column, std::string_view why) const;
};

/// The column that a user means by `name`: that exact name, or else in any letter case and with any
/// unit in brackets after it.
std::optional<std::size_t> column_called(const Row& header, const std::string& name);

/// The cure for text in another encoding, to end a message.
inline constexpr std::string_view encoding_advice =
    "Save the file as UTF-8, or set `encoding`: Excel's plain CSV is Windows-1252 in western "
    "Europe and the Americas";

}  // namespace terracast::io
