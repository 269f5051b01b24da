// Numbers as tables spell them, with either decimal mark and any separator of thousands.
#pragma once

#include <limits>
#include <span>

#include "engine/io/table/input_table.hpp"

namespace terracast::io {

/// Parses a number such as "1 234.5" or "1,234.5" if `mark` is a point, and "1'234,5" or "1.234,5"
/// if it is a comma.
std::optional<double> parse_number(std::string_view text, DecimalMark mark);

/// Reads the numbers of some columns, which all have a decimal point or all a decimal comma.
class NumberColumns {
public:
    /// Finds the columns' decimal mark, and refuses a mixture. Ambiguous numbers such as 1,250 are
    /// refused too, unless another cell, `decimal_mark` or the limit `largest` settles them.
    NumberColumns(const InputTable& table, const std::vector<std::size_t>& columns,
                  double largest = std::numeric_limits<double>::infinity());

    /// Returns a cell's number, or NaN if the cell is empty or holds a placeholder such as "n/a".
    double at(const Row& row, std::size_t column) const;

private:
    const InputTable* input_table_;
    DecimalMark mark_ = DecimalMark::point;
};

}  // namespace terracast::io
