// Output tables and vector layers, and their writers.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/io/files/destination.hpp"
#include "engine/io/files/staged_file.hpp"
#include "engine/io/vector/shape.hpp"
#include "kernels/core/progress.hpp"

namespace terracast {

struct Column {
    std::string name;
    /// One value for each row. NaN is an empty cell.
    std::variant<std::vector<int>, std::vector<double>, std::vector<float>,
                 std::vector<std::string>>
        values;
    bool is_time = false;  ///< Its texts are ISO 8601, and become dates in formats that have them.
};

/// Takes seconds from 1970 in UTC, and keeps milliseconds.
Column time_column(std::string name, std::span<const double> instants);

/// A table as its columns, all of one length.
using Table = std::vector<Column>;

/// Builds a column's values by applying `value` to each of `rows`.
template <class Rows, class Value>
auto values_of(const Rows& rows, Value value) {
    std::vector<std::decay_t<std::invoke_result_t<Value, decltype(*rows.begin())>>> values;
    values.reserve(rows.size());
    for (const auto& row : rows) values.push_back(std::invoke(value, row));
    return values;
}

enum class Geometry : std::uint8_t { point, line, polygon };

std::string_view name_of(Geometry geometry);

/// A table whose rows have shapes: points or plain lines, which may have Z and M, or multipolygons.
struct Features {
    Table table;
    std::vector<io::Shape> shapes;
    std::string crs;
    Geometry geometry = Geometry::polygon;
};

namespace io {

/// Refuses an .xlsx or .ods output with more rows than a spreadsheet can hold.
void check_row_count(const std::string& destination, std::size_t rows);

/// Estimates the RAM that writing one row to `output` takes, for a tool's memory plan.
std::size_t bytes_per_row(const Destination& output, std::size_t columns);

/// These two checks refuse a file name whose format cannot hold the result.
void check_table_format(const std::string& destination, std::string_view parameter,
                        const std::vector<std::string>& further_extensions);
void check_layer_format(const std::string& destination, std::string_view parameter,
                        std::string_view geometry);

/// True if the format stores geometry. Points and lines may also go to one that holds only tables.
bool holds_shapes(const std::string& destination);

struct TableLabels {
    std::string layer;
    Metadata metadata;  ///< Written only in formats that hold metadata.
};

/// Writes a table or layer to `file`. It is first made in memory, since GDAL does not report every
/// write that a full disk refuses.
void write(const Table& table, const TableLabels& labels, const StagedFile& file,
           Progress& progress);
void write(const Features& features, const TableLabels& labels, const StagedFile& file,
           Progress& progress);

}  // namespace io

}  // namespace terracast
