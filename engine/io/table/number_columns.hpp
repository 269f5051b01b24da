// Numbers as tables spell them, with either decimal mark and any separator of thousands.
#pragma once

#include <limits>
#include <span>

#include "engine/io/table/input_table.hpp"

namespace terracast::io {

/// Takes "1 234.5" and "1,234.5" for a point, and "1'234,5" and "1.234,5" for a comma.
std::optional<double> parse_number(std::string_view text, DecimalMark mark);

/// Reads the numbers of some columns, which all have a decimal point or all a decimal comma.
class NumberColumns {
public:
    /// Refuses a mixture. Numbers such as 1,250 are refused too, unless something shows what their
    /// mark means: another cell, `decimal_mark`, or that no value can be above `largest`.
    NumberColumns(const InputTable& table, const std::vector<std::size_t>& columns,
                  double largest = std::numeric_limits<double>::infinity());

    /// NaN for a cell that is empty, or says that it is.
    double at(const Row& row, std::size_t column) const;

private:
    const InputTable* input_table_;
    DecimalMark mark_ = DecimalMark::point;
};

}  // namespace terracast::io
