// Reads a user's table from any file, and finds its header.
#pragma once

#include <functional>

#include "engine/geodesy/georeference.hpp"
#include "engine/io/input_context.hpp"
#include "engine/io/table/input_table.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::io {

struct TableRequest {
    /// Recognises the header: the first row accepted, so a title may stand above it. A layer with
    /// geometry uses its field names instead.
    std::function<bool(const Row&)> is_header;
    std::string_view wanted_columns;     ///< Names the columns in the error for no header.
    const Georeference* near = nullptr;  ///< Features far from this grid may be left out.
    bool has_dates = false;              ///< Asks for an Excel file's dates as serial numbers.
    bool may_be_empty = false;           ///< Accepts a layer that has no features.
};

/// Reads a table. In a file with several layers or sheets, it takes the only one that has the
/// requested header, unless `source` names one.
InputTable read_table(const std::string& source, std::string_view parameter,
                      const TableRequest& request, const InputContext& context);

/// Reads the cells of each line of a text file, for formats whose lines differ in length. The first
/// line's separator holds for all. Messages call the file `name`.
std::vector<Row> read_lines(const std::string& path, const std::string& name,
                            const InputContext& context);

}  // namespace terracast::io
