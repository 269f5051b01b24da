#include "engine/io/sheet.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "engine/io/open_layer.hpp"
#include "engine/io/open_raster.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

/// Only keywords, times and numbers are read from a sheet, so its encoding does not matter.
std::string plain(std::string_view text) {
    const std::unique_ptr<char, decltype(&VSIFree)> ascii(
        CPLForceToASCII(text.data(), static_cast<int>(text.size()), '?'), VSIFree);
    return std::string(trimmed(ascii.get()));
}

bool is_empty(const Row& row) { return std::ranges::all_of(row.cells, &std::string::empty); }

/// As in "1,050" and "1.050".
bool could_be_thousands(std::string_view text) {
    return text.size() == 5 && text[0] != '0' && text.find_first_of(".,") == 1;
}

}  // namespace

InputError Sheet::bad_cell(const Row& row, std::size_t column, std::string_view why) const {
    return InputError("{}, row {}, column '{}': '{:.60}' {}.", name, row.number,
                      header.cells.at(column), row.cells.at(column), why);
}

Sheet read_sheet(const std::string& source, std::string_view parameter,
                 const std::function<bool(const Row&)>& is_header, std::string_view wanted_columns,
                 Progress& progress) {
    const Layer layer = open_layer(source, parameter, {"HEADERS=NO"});
    const GdalScope gdal;
    Sheet sheet{.name = layer.name, .files = files_of(*layer.dataset)};
    sheet.files.push_back(file_of_layer(source));

    // A database has its header in the names of its fields.
    Row names;
    for (const OGRFieldDefn* const field : layer.features->GetLayerDefn()->GetFields()) {
        names.cells.push_back(plain(field->GetNameRef()));
    }
    if (is_header(names)) sheet.header = names;

    const bool is_spreadsheet =
        std::string_view("XLSX ODS").find(layer.dataset->GetDriverName()) != std::string_view::npos;
    Row first;
    for (const auto& feature : *layer.features) {
        Row row{static_cast<int>(feature->GetFID()), {}};
        for (const auto& field : *feature) row.cells.push_back(plain(field.GetAsString()));
        progress.poll();
        if (is_empty(row)) continue;
        if (first.cells.empty()) first = row;
        if (!sheet.header.cells.empty()) {
            sheet.rows.push_back(std::move(row));
        } else if (is_header(row)) {
            sheet.header = std::move(row);
        }
    }
    if (gdal.failed()) throw unreadable(sheet.name, gdal.error());
    if (sheet.header.cells.empty()) {
        throw InputError(
            "{} needs a header with {}. Its first row is '{:.100}'.{}", sheet.name, wanted_columns,
            fmt::format("{}", fmt::join(first.cells, ", ")),
            is_spreadsheet ? "" : " Delete any lines above the header, and save it as UTF-8.");
    }
    // GDAL only warns when it drops what lies beyond the first row's last column.
    if (gdal.warning().find("more columns") != std::string::npos) {
        throw InputError("{} has a row with more cells than its first: {}", sheet.name,
                         gdal.warning());
    }
    return sheet;
}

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
            is_decimal = is_decimal || !could_be_thousands(text);
        }
    }
    if (marked != nullptr && !is_decimal) {
        throw sheet.bad_cell(*marked, marked_column,
                             "may have a separator of thousands. Save the numbers without one");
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

std::vector<Row> read_lines(const std::string& path, std::string_view parameter) {
    const GdalScope gdal;
    constexpr int most_lines = 1'000'000;
    const CPLStringList lines(CSLLoad2(path.c_str(), most_lines, -1, nullptr));
    if (gdal.failed()) {
        throw InputError("`{}` '{}' cannot be opened: {}", parameter, path, gdal.error());
    }
    std::vector<Row> rows;
    for (int index = 0; index < lines.size(); ++index) {
        Row row{index + 1, {}};
        for (const char* const cell : CPLStringList(CSLTokenizeString2(
                 lines[index], ",", CSLT_HONOURSTRINGS | CSLT_ALLOWEMPTYTOKENS))) {
            row.cells.push_back(plain(cell));
        }
        if (!is_empty(row)) rows.push_back(std::move(row));
    }
    return rows;
}

}  // namespace terracast::io
