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

/// The bytes of its file. They are made in memory, since GDAL does not report every write that a
/// full disk refuses.
std::string encoded(const Table& table, const std::string& destination, const std::string& layer,
                    Progress& progress);

}  // namespace io

}  // namespace terracast
