// Reads a CSV file's rows, in which a quoted cell may run over several lines. GDAL's CSV driver
// would silently drop the cells that lie beyond those of the first row.
#pragma once

#include <cpl_vsi_virtual.h>

#include "engine/io/gdal.hpp"
#include "engine/io/table/input_table.hpp"

namespace terracast::io {

class TextRows {
public:
    /// Messages call the file `name`. An empty `encoding` is UTF-8.
    TextRows(const std::string& path, std::string name, const std::string& encoding);

    /// Detects the separator of the next line, without consuming the line.
    char separator_ahead();

    std::optional<Row> next(char separator);

private:
    GdalScope gdal_;
    std::string name_;
    std::string text_;
    VSIVirtualHandleUniquePtr file_;  ///< Reads `text_`.
    int number_ = 0;
};

}  // namespace terracast::io
