// Tables as results.
#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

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

namespace io {

/// Refuses a name whose format cannot hold a table.
void check_table_format(const std::string& destination, std::string_view parameter);

/// Writes to `path`, a stand-in for the destination.
void write_table(const std::string& path, const std::string& destination, const std::string& layer,
                 const Table& table, Progress& progress);

}  // namespace io

}  // namespace terracast
