// A CSV file's rows, in which a quoted cell may run over several lines. GDAL's CSV driver would
// drop, without a word, the cells that lie beyond those of the first row.
#pragma once

#include <cpl_vsi_virtual.h>

#include "engine/io/gdal.hpp"
#include "engine/io/sheet.hpp"

namespace terracast::io {

/// As a Row holds it. Keywords and numbers then read alike in any encoding, and messages are UTF-8.
std::string cell_text(std::string_view bytes);

class TextRows {
public:
    TextRows(const std::string& path, std::string_view parameter);

    /// That of the next line.
    char separator_ahead();

    std::optional<Row> next(char separator);

private:
    GdalScope gdal_;
    std::string name_;
    VSIVirtualHandleUniquePtr file_;
    int number_ = 0;
};

}  // namespace terracast::io
