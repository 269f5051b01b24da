// Tables as results.
#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/io/destination.hpp"
#include "engine/io/shape.hpp"
#include "engine/io/staged_file.hpp"
#include "kernels/common/progress.hpp"

namespace terracast {

struct Column {
    std::string name;
    /// NaN is an empty cell.
    std::variant<std::vector<int>, std::vector<double>, std::vector<float>,
                 std::vector<std::string>>
        values;
};

/// All of one length.
using Table = std::vector<Column>;

/// A table whose rows have shapes.
struct Polygons {
    Table table;
    std::vector<io::Shape> shapes;
    std::string crs;
};

namespace io {

/// Both refuse a name whose format cannot hold the result.
void check_table_format(const std::string& destination, std::string_view parameter);
void check_polygons_format(const std::string& destination, std::string_view parameter);

struct TableLabels {
    std::string layer;
    Metadata metadata;  ///< For the formats that hold it.
};

/// The file is first made in memory, since GDAL does not report every write that a full disk
/// refuses.
void write(const Table& table, const TableLabels& labels, const StagedFile& file,
           Progress& progress);
void write(const Polygons& polygons, const TableLabels& labels, const StagedFile& file,
           Progress& progress);

}  // namespace io

}  // namespace terracast
