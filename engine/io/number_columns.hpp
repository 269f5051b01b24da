#pragma once

#include "engine/io/sheet.hpp"

namespace terracast::io {

/// Reads the numbers of some columns, which all have a decimal point or all a decimal comma.
class NumberColumns {
public:
    /// Refuses a mixture, and marks that could all be separators of thousands.
    NumberColumns(const Sheet& sheet, const std::vector<std::size_t>& columns);

    /// NaN for a cell that is empty, or says that it is.
    double at(const Row& row, std::size_t column) const;

private:
    const Sheet* sheet_;
};

}  // namespace terracast::io
