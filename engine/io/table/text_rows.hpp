// Reads a CSV file's rows, in which a quoted cell may run over several lines. GDAL's CSV driver
// would silently drop the cells that lie beyond those of the first row.
#pragma once

#include <cpl_vsi_virtual.h>

#include "engine/io/gdal.hpp"
#include "engine/io/table/input_table.hpp"
#include "engine/io/table/text_blocks.hpp"

namespace terracast::io {

class TextRows {
public:
    /// Messages call the block's file `name`.
    TextRows(TextBlock block, std::string name);

    /// Detects the separator of the next line, without consuming the line.
    char separator_ahead();

    std::optional<Row> next(char separator);

private:
    GdalScope gdal_;
    std::string name_;
    std::string text_;
    VSIVirtualHandleUniquePtr file_;  ///< Reads `text_`.
    int number_;
};

}  // namespace terracast::io
