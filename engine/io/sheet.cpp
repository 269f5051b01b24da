#include "engine/io/sheet.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <regex>

#include "engine/io/open_layer.hpp"
#include "engine/io/open_raster.hpp"
#include "engine/io/paths.hpp"
#include "engine/io/text_rows.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

/// Takes a table's rows in turn, and keeps those from its header on.
class Collector {
public:
    Collector(Sheet& sheet, const HeaderTest& is_header, Progress& progress)
        : sheet_(sheet), is_header_(is_header), progress_(progress) {}

    bool has_header() const { return sheet_.is_layer || !sheet_.header.cells.empty(); }

    /// A database has its header in the names of its fields.
    void take_fields(OGRLayer& layer) {
        Row names;
        std::vector<bool> holds_numbers;
        for (const OGRFieldDefn* const field : layer.GetLayerDefn()->GetFields()) {
            names.cells.push_back(cell_text(field->GetNameRef()));
            holds_numbers.push_back(field->GetType() == OFTReal);
        }
        if (layer.GetGeomType() == wkbNone) {
            take(std::move(names));
        } else {
            sheet_.is_layer = true;
            sheet_.header = std::move(names);
        }
        if (has_header()) sheet_.holds_numbers = std::move(holds_numbers);
    }

    void take(Row row) {
        progress_.poll();
        while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
        if (row.cells.empty() && !row.shape) return;
        if (!has_header()) {
            // GDAL makes up the names of a spreadsheet's fields.
            if (first_.empty() && row.cells.front() != "Field1") {
                first_ = fmt::format("{}", fmt::join(row.cells, ", "));
            }
            if (is_header_(row)) sheet_.header = std::move(row);
            return;
        }
        if (row.cells.size() > sheet_.header.cells.size()) {
            throw InputError(
                "{}, row {}, has {} cells and its header {}. Decimal commas need semicolons "
                "between the cells.",
                sheet_.name, row.number, row.cells.size(), sheet_.header.cells.size());
        }
        row.cells.resize(sheet_.header.cells.size());
        sheet_.rows.push_back(std::move(row));
    }

    void require_header(std::string_view wanted_columns) const {
        if (has_header()) return;
        throw InputError(
            "{} needs a header with {}, and text must be UTF-8. Its first row is '{:.100}'.",
            sheet_.name, wanted_columns, first_);
    }

private:
    Sheet& sheet_;
    const HeaderTest& is_header_;
    Progress& progress_;
    std::string first_;
};

/// Two stray quotes in one column make one cell of the whole rows between them.
bool holds_rows(const std::string& cell, char separator, std::ptrdiff_t columns) {
    const std::ptrdiff_t breaks = std::ranges::count(cell, '\n');
    return breaks > 0 && std::ranges::count(cell, separator) == breaks * (columns - 1);
}

void collect_text(TextRows text, const std::string& name, Collector& rows) {
    char separator = text.separator_ahead();
    while (std::optional<Row> row = text.next(separator)) {
        for (const std::string& cell : row->cells) {
            if (rows.has_header() && holds_rows(cell, separator, std::ssize(row->cells))) {
                throw InputError(
                    "{}, row {}, opens a quote that takes in the next rows. Remove it.", name,
                    row->number);
            }
        }
        rows.take(std::move(*row));
        if (!rows.has_header()) separator = text.separator_ahead();
    }
}

void keep_near(const Layer& layer, const Georeference& grid) {
    const Crs crs = Crs::parse(layer.crs(), "crs");
    std::optional<Bounds> area = grid.bounds(grid.window().grown(2));
    if (crs.is_on_globe() && grid.crs.is_on_globe()) area = Transformation(grid.crs, crs)(*area);
    if (!area || area->x_min > area->x_max) return;
    // Either may count its longitudes on past 180.
    if (OGREnvelope all; crs.is_geographic() &&
                         (layer.features->GetExtent(&all) != OGRERR_NONE ||
                          std::max({-all.MinX, all.MaxX, -area->x_min, area->x_max}) > 180.001)) {
        return;
    }
    layer.features->SetSpatialFilterRect(area->x_min, area->y_min, area->x_max, area->y_max);
}

void collect_layer(const Layer& layer, const Georeference* near, Collector& rows) {
    const GdalScope gdal;
    if (near != nullptr && layer.features->GetGeomType() != wkbNone) keep_near(layer, *near);
    rows.take_fields(*layer.features);
    const std::string_view format = layer.dataset->GetDriverName();
    const bool counts_from_0 =
        format == "GeoJSON" || format == "ESRI Shapefile" || format == "FlatGeobuf";
    for (const auto& feature : *layer.features) {
        Row row{static_cast<int>(feature->GetFID()) + (counts_from_0 ? 1 : 0),
                {},
                Shape(feature->StealGeometry())};
        for (const auto& field : *feature) row.cells.push_back(cell_text(field.GetAsString()));
        rows.take(std::move(row));
    }
    if (gdal.failed()) throw unreadable(layer.name, gdal.error());
}

std::string place_of(const Sheet& sheet, const Row& row) {
    const std::string_view name = sheet.name_of(row);
    return fmt::format("{}, row {}{}", sheet.name, row.number,
                       name.empty() ? "" : fmt::format(" ({:.60})", name));
}

}  // namespace

std::vector<std::size_t> columns_named(const Row& header, const std::string& pattern) {
    static const std::regex between_words("[ _-]+");
    // Every row above the header is tried, and compiling takes far longer than matching.
    thread_local std::map<std::string, std::regex> compiled;
    const std::regex& name =
        compiled.try_emplace(pattern, "(" + pattern + R"()_?([(\[].*)?)").first->second;
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column < header.cells.size(); ++column) {
        const std::string text = lower_case(header.cells[column].substr(0, 100));
        if (std::regex_match(std::regex_replace(text, between_words, "_"), name)) {
            found.push_back(column);
        }
    }
    return found;
}

std::optional<std::size_t> Sheet::column(const std::string& pattern) const {
    const std::vector<std::size_t> found = columns_named(header, pattern);
    if (found.size() > 1) {
        throw InputError("{} has both '{}' and '{}'. Rename the one that is not to be used.", name,
                         header.cells[found[0]], header.cells[found[1]]);
    }
    return found.empty() ? std::nullopt : std::optional(found.front());
}

std::size_t Sheet::required(const std::string& pattern, std::string_view wanted) const {
    if (const std::optional<std::size_t> found = column(pattern)) return *found;
    throw InputError("{} needs {}. It has: {:.300}.", name, wanted,
                     fmt::format("{}", fmt::join(header.cells, ", ")));
}

InputError Sheet::bad_row(const Row& row, std::string_view why) const {
    return InputError("{}: {}.", place_of(*this, row), why);
}

InputError Sheet::bad_cell(const Row& row, std::size_t column, std::string_view why) const {
    return InputError("{}, column '{}': '{:.60}' {}.", place_of(*this, row),
                      header.cells.at(column), row.cells.at(column), why);
}

Sheet read_sheet(const std::string& source, std::string_view parameter, const HeaderTest& is_header,
                 std::string_view wanted_columns, Progress& progress, const Georeference* near) {
    Sheet sheet{.name = fmt::format("`{}` '{}'", parameter, source),
                .files = {file_of_layer(source)}};
    Collector rows(sheet, is_header, progress);
    if (is_text_table(source)) {
        collect_text({source, parameter}, sheet.name, rows);
        // As GDAL and QGIS have it.
        sheet.files.push_back(CPLResetExtensionSafe(source.c_str(), "prj"));
        if (exists(sheet.files.back())) sheet.crs = trimmed(content_of(sheet.files.back()));
    } else {
        const Layer layer = open_layer(source, parameter, {"HEADERS=DISABLE"});
        std::ranges::copy(files_of(*layer.dataset), std::back_inserter(sheet.files));
        sheet.crs = layer.crs();
        collect_layer(layer, near, rows);
    }
    rows.require_header(wanted_columns);
    sheet.holds_numbers.resize(sheet.header.cells.size());
    return sheet;
}

std::vector<Row> read_lines(const std::string& path, std::string_view parameter) {
    std::vector<Row> rows;
    TextRows text(path, parameter);
    while (std::optional<Row> row = text.next(',')) {
        if (!std::ranges::all_of(row->cells, &std::string::empty)) rows.push_back(std::move(*row));
    }
    return rows;
}

}  // namespace terracast::io
