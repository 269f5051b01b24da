// Runways and helipads, as layers and tables give them.
#pragma once

#include "engine/io/table/read_table.hpp"

namespace terracast::risk {

/// Rows whose shape is a line from a runway's start to its far end, or a helipad's point.
struct RunwayTable {
    io::InputTable input_table;
    std::size_t name_column = 0;
    std::vector<double> displaced;  ///< Metres to each row's threshold.
};

/// Keeps the rows of `airport`, where there is a column for it.
RunwayTable read_runway_table(const std::string& source, std::string_view parameter,
                              const std::string& airport, const io::TableContext& context);

}  // namespace terracast::risk
