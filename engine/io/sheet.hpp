// A user's table as rows of text, from a CSV file, a spreadsheet or any layer.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/errors.hpp"
#include "engine/geodesy/georeference.hpp"
#include "engine/io/shape.hpp"
#include "kernels/common/progress.hpp"

namespace terracast::io {

struct Row {
    int number = 0;                  ///< From 1.
    std::vector<std::string> cells;  ///< Trimmed. Bytes that are not UTF-8 are spelt as \xe9.
    Shape shape;
};

/// Those whose name fits the pattern, in lower case and with "_" between words. A unit in brackets
/// may follow.
std::vector<std::size_t> columns_named(const Row& header, const std::string& pattern);

struct Sheet {
    std::string name;  ///< For messages.
    std::vector<std::string> files;
    Row header;
    std::vector<Row> rows;            ///< Each as long as the header. Empty ones are left out.
    std::vector<bool> holds_numbers;  ///< The fields of a database that are numeric.
    bool is_layer = false;            ///< With a geometry of its own.
    std::string crs;                  ///< Of the shapes, as WKT or a code.

    /// The column, if any, by which messages name a row besides its number.
    std::optional<std::size_t> names;

    std::string_view name_of(const Row& row) const {
        return names ? std::string_view(row.cells[*names]) : "";
    }

    /// The one of columns_named(), if any. Several are an error.
    std::optional<std::size_t> column(const std::string& pattern) const;

    /// The same, or an error that says that it needs `wanted`.
    std::size_t required(const std::string& pattern, std::string_view wanted) const;

    /// An error that gives the file and the row. `why` reads on from that.
    InputError bad_row(const Row& row, std::string_view why) const;

    /// An error that gives the file, the row, the column and its text. `why` reads on from that.
    InputError bad_cell(const Row& row, std::size_t column, std::string_view why) const;
};

using HeaderTest = std::function<bool(const Row&)>;

/// The header is the first row that `is_header` accepts, so a title may stand above it. If there
/// is none, the error says that the table needs `wanted_columns`. A layer with geometry has its
/// fields for a header. With `near`, its features far from that grid may be left out.
Sheet read_sheet(const std::string& source, std::string_view parameter, const HeaderTest& is_header,
                 std::string_view wanted_columns, Progress& progress,
                 const Georeference* near = nullptr);

/// The comma-separated fields of each line, for files whose lines differ in length.
std::vector<Row> read_lines(const std::string& path, std::string_view parameter);

}  // namespace terracast::io
