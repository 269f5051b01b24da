#include "engine/io/table/extra_rows.hpp"

#include <algorithm>
#include <cmath>
#include <regex>

#include "engine/io/table/number_columns.hpp"

namespace terracast::io {

namespace {

bool is_word(const std::string& cell, const std::regex& words) {
    return cell.size() <= 40 && std::regex_match(cell, words);
}

bool begins_as_a_number(const std::string& cell) {
    const std::size_t first = cell.find_first_not_of("+-.");
    return first != std::string::npos && cell[first] >= '0' && cell[first] <= '9';
}

std::ptrdiff_t numbers_in(const Row& row) {
    return std::ranges::count_if(row.cells, [](const std::string& cell) {
        return parse_number(cell, DecimalMark::point) || parse_number(cell, DecimalMark::comma);
    });
}

std::ptrdiff_t filled_cells(const Row& row) {
    return std::ssize(row.cells) - std::ranges::count(row.cells, "");
}

bool is_unit(const std::string& cell) {
    // Avg and Smp are how data loggers label means and samples, in a second row of units.
    static const std::regex units(
        R"([(\[].*[)\]]|[kcm]?m|metres?|meters?|ft|feet|deg(rees?)?|rad|°.?|kg|t|tonnes?|lbs?|%|)"
        R"(m(2|²)|(k?wh?|[km]?j) ?[/ .*]? ?c?m.{0,8}|(1|per)? ?/? ?(y(ea)?r|a|day)|avg|smp)",
        std::regex::icase);
    return is_word(cell, units);
}

/// Whether a row has no number, and has a unit where the table's last row has a number.
bool is_row_of_units(const Row& row, const Row& last) {
    const bool has_only_units = std::ranges::all_of(row.cells, [](const std::string& cell) {
        return cell.empty() || cell == "-" || is_unit(cell);
    });
    bool heads_numbers = false;
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
        const std::string& cell = row.cells[column];
        if (!is_unit(cell) && begins_as_a_number(cell)) return false;
        const bool is_dash = cell == "-";  // A dash means no unit.
        heads_numbers =
            heads_numbers || ((is_unit(cell) || (is_dash && has_only_units)) &&
                              column < last.cells.size() && begins_as_a_number(last.cells[column]));
    }
    return heads_numbers;
}

void add_to_header(const Row& units, Row& header) {
    static const std::regex plain_number(R"([(\[]?(-*|1|n|no\.?|#|count|avg|smp)[)\]]?)",
                                         std::regex::icase);
    for (std::size_t column = 0; column < std::min(units.cells.size(), header.cells.size());
         ++column) {
        std::string unit = units.cells[column];
        if (is_word(unit, plain_number)) continue;
        if (unit.size() > 2 && unit.find_first_of("([") == 0) {
            unit = unit.substr(1, unit.size() - 2);
        }
        header.cells[column] += " (" + unit + ")";
    }
}

/// Whether the last row's cell is the sum of those above it, with either decimal mark.
bool is_sum(std::span<const Row> rows, std::size_t column) {
    return std::ranges::any_of(std::array{DecimalMark::point, DecimalMark::comma}, [&](auto mark) {
        const auto value = [&](const Row& row) {
            return column < row.cells.size() ? parse_number(row.cells[column], mark) : std::nullopt;
        };
        double sum = 0;
        for (const Row& row : rows.first(rows.size() - 1)) sum += value(row).value_or(0);
        const double stated = value(rows.back()).value_or(std::nan(""));
        // Cells may be shown rounded, but a single row has its own value for a sum.
        return std::abs(stated - sum) <= (rows.size() > 2 ? 1e-3 * std::abs(sum) : 0);
    });
}

/// True if the last row holds totals. A place may be named Total, so the label alone is not enough:
/// the row must also hold only sums, or lack half of its cells and a position. With no label it
/// must do both.
bool ends_with_totals(const InputTable& table, std::span<const Row> rows) {
    static const std::regex labels(
        "(grand |sub)?(totals?|totaal|totale|sum|summe|somme|suma|gesamt)( .*)?:?",
        std::regex::icase);
    const Row& row = rows.back();
    bool has_label = false;
    int sums = 0;
    int others = 0;
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
        if (is_word(row.cells[column], labels)) {
            has_label = true;
        } else if (!row.cells[column].empty()) {
            if (!begins_as_a_number(row.cells[column])) return false;
            ++(is_sum(rows, column) ? sums : others);
        }
    }
    const bool is_sparse = 2 * filled_cells(row) <= filled_cells(table.header);
    if (!has_label) return is_sparse && others == 0 && rows.size() > 2;
    return others == 0 || (is_sparse && (sums > 0 || others == 1));
}

/// True if the row is a footnote: prose that starts in the first column, and that its commas may
/// have split into a few cells.
bool is_footnote(const InputTable& table, const Row& row) {
    if (row.cells.empty() || filled_cells(table.header) < 2) return false;
    const auto first = std::ranges::find_if_not(row.cells, &std::string::empty);
    const auto is_shape = [](const std::string& cell) {
        return static_cast<bool>(Shape::from_wkt(cell));
    };
    if (begins_as_a_number(*first) || std::ranges::any_of(row.cells, is_shape)) return false;
    const std::ptrdiff_t missing = filled_cells(table.rows.front()) - filled_cells(row);
    if (first->find(": ") != std::string::npos && missing > 0 && numbers_in(row) < 2) {
        return true;  // "Source: a survey, 2024"
    }
    const bool is_prose =
        first->find_first_of(" :") != std::string::npos || first->find_first_of("#*") == 0;
    return is_prose && numbers_in(row) == 0 && (filled_cells(row) == 1 || missing > 1);
}

/// Removes repeated headers, which concatenated files have, and any second table: Open-Meteo puts a
/// daily table below the hourly one.
void remove_later_headers(InputTable& table, const Warn& warn) {
    std::vector<Row>& rows = table.rows;
    const std::vector<std::string>& names = table.header.cells;
    std::erase_if(rows, [&](const Row& row) { return row.cells == names; });
    const auto last = std::ranges::adjacent_find(rows, [&](const Row& above, const Row& row) {
        return row.number > above.number + 1 && row.cells.size() > 1 && !names.front().empty() &&
               row.cells.front() == names.front() && numbers_in(row) == 0;
    });
    if (last == rows.end()) return;
    warn(
        fmt::format("{}: the other table from row {} on is left out.", table.name, last[1].number));
    rows.erase(last + 1, rows.end());
}

}  // namespace

void remove_extra_rows(InputTable& table, const Warn& warn) {
    remove_later_headers(table, warn);
    std::vector<Row>& rows = table.rows;
    std::size_t kept = rows.size();
    while (kept > 1 && (is_footnote(table, rows[kept - 1]) ||
                        ends_with_totals(table, std::span(rows).first(kept)))) {
        --kept;
    }
    if (kept < rows.size()) {
        const Row& first = rows[kept];
        warn(fmt::format(
            "{}: row {} ('{:.60}') {} totals or notes, and left out.", table.name, first.number,
            *std::ranges::find_if_not(first.cells, &std::string::empty),
            kept + 1 < rows.size() ? "and those below it are taken as" : "is taken as"));
        rows.resize(kept);
    }
    for (int taken = 0; taken < 2 && rows.size() > 1 && is_row_of_units(rows.front(), rows.back());
         ++taken) {
        add_to_header(rows.front(), table.header);
        rows.erase(rows.begin());
    }
}

}  // namespace terracast::io
