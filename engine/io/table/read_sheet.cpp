#include "engine/io/table/read_sheet.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "engine/io/files/damage.hpp"
#include "engine/io/files/paths.hpp"
#include "engine/io/files/source_files.hpp"
#include "engine/io/table/extra_rows.hpp"
#include "engine/io/table/text_rows.hpp"
#include "engine/io/vector/open_layer.hpp"
#include "engine/secrets.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

/// Takes a table's rows in turn, and sorts them into notes, the header and the rows below it.
class Collector {
public:
    Collector(Sheet& sheet, const SheetRequest& request, Progress& progress)
        : sheet_(sheet), request_(request), progress_(progress) {}

    bool has_header() const { return sheet_.is_layer || !sheet_.header.cells.empty(); }

    /// A database has its header in the names of its fields.
    void take_fields(OGRLayer& layer) {
        Row names;
        std::vector<bool> holds_numbers;
        for (const OGRFieldDefn* const field : layer.GetLayerDefn()->GetFields()) {
            names.add_cell(field->GetNameRef());
            holds_numbers.push_back(field->GetType() == OFTReal);
        }
        if (layer.GetGeomType() != wkbNone) {
            sheet_.is_layer = true;
            sheet_.header = std::move(names);
        } else if (!names.cells.empty() && names.cells.front() == "Field1") {
            sheet_.is_workbook = true;  // GDAL makes up the names of its fields.
        } else {
            take(std::move(names));
        }
        if (has_header()) sheet_.holds_numbers = std::move(holds_numbers);
    }

    void take(Row row) {
        constexpr std::size_t most_notes = 200;
        progress_.poll();
        while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
        if (row.cells.empty() && !row.shape) return;
        if (has_header()) {
            sheet_.rows.push_back(std::move(row));
        } else if (request_.is_header(row)) {
            sheet_.header = std::move(row);
        } else if (sheet_.notes.size() < most_notes) {
            sheet_.notes.push_back(std::move(row));
        }
    }

private:
    Sheet& sheet_;
    const SheetRequest& request_;
    Progress& progress_;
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

Row row_of(OGRFeature& feature, int first_id) {
    Row row{static_cast<int>(feature.GetFID()) + 1 - first_id, {}, Shape(feature.StealGeometry())};
    for (const auto& field : feature) row.add_cell(field.GetAsString());
    return row;
}

void collect_layer(const Layer& layer, const Georeference* near, Collector& rows) {
    const GdalScope gdal;
    if (near != nullptr && layer.features->GetGeomType() != wkbNone) keep_near(layer, *near);
    rows.take_fields(*layer.features);
    const std::string_view format = layer.dataset->GetDriverName();
    const bool counts_from_0 =
        format == "GeoJSON" || format == "ESRI Shapefile" || format == "FlatGeobuf";
    for (const auto& feature : *layer.features) rows.take(row_of(*feature, counts_from_0 ? 0 : 1));
    if (gdal.failed()) throw unreadable(layer.name, gdal.error());
}

bool begins_with_header(OGRLayer& layer, const SheetRequest& request, Progress& progress) {
    Sheet trial;
    Collector rows(trial, request, progress);
    rows.take_fields(layer);
    for (int tried = 0; const auto& feature : layer) {
        if (rows.has_header() || ++tried > 200) break;
        rows.take(row_of(*feature, 1));
    }
    return rows.has_header();
}

void require_header(const Sheet& sheet, std::string_view wanted_columns) {
    if (sheet.is_layer || !sheet.header.cells.empty()) return;
    const Row first = sheet.notes.empty() ? Row{} : sheet.notes.front();
    throw InputError("{} needs a header with {}. Its first row is '{:.100}'.{}", sheet.name,
                     wanted_columns, fmt::format("{}", fmt::join(first.cells, ", ")),
                     first.is_utf8 ? "" : fmt::format(" {}.", encoding_advice));
}

void pad_rows(Sheet& sheet) {
    const std::size_t columns = sheet.header.cells.size();
    sheet.holds_numbers.resize(columns);
    for (Row& row : sheet.rows) {
        if (row.cells.size() > columns) {
            throw InputError(
                "{}, row {}, has {} cells and its header {}. Decimal commas need semicolons "
                "between the cells.",
                sheet.name, row.number, row.cells.size(), columns);
        }
        row.cells.resize(columns);
    }
}

}  // namespace

Sheet read_sheet(const std::string& source, std::string_view parameter, const SheetRequest& request,
                 const TableContext& context) {
    Sheet sheet{.name = fmt::format("`{}` {}", parameter, quoted_source(source)),
                .files = {file_of_layer(source)},
                .decimal_mark = context.options.decimal_mark};
    Collector rows(sheet, request, context.progress);
    if (is_text_table(source)) {
        collect_text({source, sheet.name, context.options.encoding}, sheet.name, rows);
        // As GDAL and QGIS have it. An address with a query names one file alone.
        const std::string address =
            source.substr(0, is_local(source) ? source.size() : source.find('?'));
        sheet.files.push_back(CPLResetExtensionSafe(address.c_str(), "prj"));
        if (address == source && exists(sheet.files.back())) {
            sheet.crs = trimmed(content_of(sheet.files.back()));
        }
    } else {
        const Layer layer = open_layer(
            source, sheet.name, {context.options.encoding, request.has_dates, [&](OGRLayer& each) {
                                     return begins_with_header(each, request, context.progress);
                                 }});
        check_database(*layer.dataset, layer.features->GetName(), sheet.name, context.progress);
        std::ranges::copy(files_of(*layer.dataset), std::back_inserter(sheet.files));
        sheet.files.push_back(layer_source(sheet.files.front(), layer.features->GetName()));
        sheet.crs = layer.crs();
        sheet.date_epoch = layer.date_epoch;
        collect_layer(layer, request.near, rows);
    }
    require_header(sheet, request.wanted_columns);
    if (!sheet.is_layer) remove_extra_rows(sheet, context.warn);
    pad_rows(sheet);
    return sheet;
}

std::vector<Row> read_lines(const std::string& path, const std::string& name,
                            const TableContext& context) {
    std::vector<Row> rows;
    TextRows text(path, name, context.options.encoding);
    const char separator = text.separator_ahead();
    while (std::optional<Row> row = text.next(separator)) {
        if (!std::ranges::all_of(row->cells, &std::string::empty)) rows.push_back(std::move(*row));
        context.progress.poll();
    }
    return rows;
}

}  // namespace terracast::io
