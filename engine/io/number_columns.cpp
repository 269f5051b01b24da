#include "engine/io/number_columns.hpp"

#include <algorithm>
#include <cmath>
#include <regex>

#include "engine/text.hpp"

namespace terracast::io {

namespace {

/// As in "1,050" and "12.500".
bool could_be_thousands(std::string_view text) {
    return text.size() >= 5 && text.size() <= 7 && text[0] != '0' &&
           text.find_first_not_of("0123456789") == text.size() - 4;
}

}  // namespace

NumberColumns::NumberColumns(const Sheet& sheet, const std::vector<std::size_t>& columns)
    : sheet_(&sheet) {
    const Row* marked = nullptr;
    std::size_t marked_column = 0;
    bool is_decimal = false;
    for (const Row& row : sheet.rows) {
        for (const std::size_t column : columns) {
            const std::string& text = row.cells[column];
            const std::size_t mark = text.find_first_of(".,");
            if (mark == std::string::npos) continue;
            if (marked == nullptr) std::tie(marked, marked_column) = std::pair(&row, column);
            if (marked->cells[marked_column].find(text[mark]) == std::string::npos) {
                throw sheet.bad_cell(row, column,
                                     fmt::format("has another decimal mark than row {}. Use one "
                                                 "kind, and no separator of thousands",
                                                 marked->number));
            }
            is_decimal = is_decimal || sheet.holds_numbers[column] || !could_be_thousands(text);
        }
    }
    if (marked != nullptr && !is_decimal) {
        throw sheet.bad_cell(*marked, marked_column,
                             "may have a separator of thousands. Save the numbers without one, or "
                             "if these are decimals, add a 0 to this one");
    }
}

double NumberColumns::at(const Row& row, std::size_t column) const {
    static const std::regex nothing("|-+|na|n/a|#n/a|null|none", std::regex::icase);
    std::string text = row.cells[column];
    std::ranges::replace(text, ',', '.');
    if (const std::optional<double> number = to_number(text)) return *number;
    if (text.size() < 10 && std::regex_match(text, nothing)) return std::nan("");
    throw sheet_->bad_cell(row, column, "is not a number");
}

}  // namespace terracast::io
