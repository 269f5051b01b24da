// Runways and helipads, as layers and tables give them.
#pragma once

#include "engine/io/table/read_table.hpp"

namespace terracast::risk {

/// A table in which each row's geometry is a line from a runway's start to its far end, or a
/// helipad's point.
struct RunwayTable {
    io::InputTable input_table;
    std::size_t name_column = 0;
    std::vector<double> displaced;  ///< Each row's threshold displacement, in metres.
};

/// Reads runways or helipads. If the table has an airport column, keeps only the rows of `airport`.
RunwayTable read_runway_table(const std::string& source, std::string_view parameter,
                              const std::string& airport, const io::InputContext& context);

}  // namespace terracast::risk
