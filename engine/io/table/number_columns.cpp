#include "engine/io/table/number_columns.hpp"

#include <algorithm>
#include <cmath>
#include <regex>
#include <set>

#include "engine/text.hpp"

namespace terracast::io {

namespace {

/// What a cell tells of the decimal mark. "1,250" fits both, with different values.
struct MarkClue {
    std::optional<DecimalMark> certain;
    bool is_ambiguous = false;
};

MarkClue clue_in(const std::string& text, double largest) {
    if (text.find_first_of(".,") == std::string::npos) return {};
    const std::optional<double> by_point = parse_number(text, DecimalMark::point);
    const std::optional<double> by_comma = parse_number(text, DecimalMark::comma);
    if (!by_point && !by_comma) return {};
    if (!by_point || !by_comma) return {by_point ? DecimalMark::point : DecimalMark::comma};
    if (std::max(std::abs(*by_point), std::abs(*by_comma)) <= largest) return {{}, true};
    return {std::abs(*by_point) < std::abs(*by_comma) ? DecimalMark::point : DecimalMark::comma};
}

/// The decimal mark of the whole table, if its numbers show one and only one.
std::optional<DecimalMark> mark_of_table(const InputTable& table) {
    std::vector<double> largest(table.header.cells.size(), HUGE_VAL);
    for (const std::size_t column :
         columns_named(table.header, "(.*_)?(lon|long|longitude|lng|lat|latitude)(_.*)?")) {
        largest[column] = 360;
    }
    std::set<DecimalMark> seen;
    for (const Row& row : table.rows) {
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            if (table.holds_numbers[column]) continue;
            if (const auto mark = clue_in(row.cells[column], largest[column]).certain) {
                seen.insert(*mark);
            }
        }
    }
    return seen.size() == 1 ? std::optional(*seen.begin()) : std::nullopt;
}

/// Whether the digits before a decimal mark are in groups, as in 1,234,567 or India's 12,34,567.
bool is_grouped(std::string_view digits, char separator) {
    const std::vector<std::string_view> groups = split_list(digits, separator);
    return !digits.starts_with('0') && groups.back().size() == 3 &&
           std::ranges::all_of(groups, [&](const std::string_view& group) {
               return group.size() <= 3 && group.size() >= (&group == groups.data() ? 1 : 2) &&
                      group.find_first_not_of("0123456789") == std::string_view::npos;
           });
}

}  // namespace

std::optional<double> parse_number(std::string_view text, DecimalMark mark) {
    const char decimal = mark == DecimalMark::point ? '.' : ',';
    if (decimal == '.' || text.find('.') == std::string_view::npos) {
        if (const std::optional<double> plain = to_number(text)) return plain;
    }
    std::string number = replaced(std::string(text), "\u2212", "-");
    for (const char* const separator : {"\u00a0", "\u202f", "\u2009", "\u2019", "'"}) {
        number = replaced(std::move(number), separator, " ");
    }
    const std::size_t first = number.find_first_of("+-") == 0 ? 1 : 0;
    const std::size_t end = std::min(number.find(decimal), number.size());
    std::string whole = number.substr(first, end - first);
    if (const std::size_t found = whole.find_first_of(" .,"); found != std::string::npos) {
        const char separator = whole[found];
        if (!is_grouped(whole, separator)) return std::nullopt;
        std::erase(whole, separator);
    }
    return to_number(number.substr(0, first) + whole +
                     (end < number.size() ? "." + number.substr(end + 1) : ""));
}

NumberColumns::NumberColumns(const InputTable& table, const std::vector<std::size_t>& columns,
                             double largest)
    : input_table_(&table) {
    const Row* decisive = nullptr;
    std::optional<std::pair<const Row*, std::size_t>> doubtful;
    for (const Row& row : table.rows) {
        for (const std::size_t column : columns) {
            if (table.holds_numbers[column]) continue;
            const MarkClue clue = clue_in(row.cells[column], largest);
            if (clue.is_ambiguous && !doubtful) doubtful = {&row, column};
            if (!clue.certain) continue;
            if (decisive == nullptr) std::tie(decisive, mark_) = std::pair(&row, *clue.certain);
            if (*clue.certain == mark_) continue;
            throw table.bad_cell(row, column,
                                 fmt::format("has another decimal mark than row {}. Use one kind",
                                             decisive->number));
        }
    }
    if (decisive != nullptr || !doubtful) return;

    const auto [row, column] = *doubtful;
    const bool is_numeric_cell = table.is_workbook && to_number(row->cells[column]);
    std::optional<DecimalMark> mark = is_numeric_cell ? DecimalMark::point : table.decimal_mark;
    if (!mark) mark = mark_of_table(table);
    if (!mark) {
        throw table.bad_cell(*row, column,
                             "has a decimal mark or a separator of thousands, and nothing shows "
                             "which. Set `decimal_mark` to point or comma");
    }
    mark_ = *mark;
}

double NumberColumns::at(const Row& row, std::size_t column) const {
    static const std::regex nothing("|-+|na|n/a|#n/a|null|none", std::regex::icase);
    const std::string& text = row.cells[column];
    const DecimalMark mark = input_table_->holds_numbers[column] ? DecimalMark::point : mark_;
    if (const std::optional<double> number = parse_number(text, mark)) return *number;
    if (text.size() < 10 && std::regex_match(text, nothing)) return std::nan("");
    throw input_table_->bad_cell(row, column, "is not a number");
}

}  // namespace terracast::io
