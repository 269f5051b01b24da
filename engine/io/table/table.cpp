#include "engine/io/table/table.hpp"

#include <ogrsf_frmts.h>

#include <array>
#include <cmath>
#include <map>

#include "engine/calendar.hpp"
#include "engine/io/files/paths.hpp"
#include "engine/io/report/markup.hpp"
#include "engine/io/vector/draft_layer.hpp"

namespace terracast {

std::string_view name_of(Geometry geometry) {
    return std::array{"point", "line", "polygon"}.at(static_cast<std::size_t>(geometry));
}

Column time_column(std::string name, std::span<const double> instants) {
    std::map<double, std::string> texts;  // Many rows share a time.
    const auto text_of = [&](double instant) {
        const auto [known, is_new] = texts.try_emplace(instant);
        return is_new ? known->second = Zone{}.text_at(instant) : known->second;
    };
    return {std::move(name), values_of(instants, text_of), /*is_time=*/true};
}

}  // namespace terracast

namespace terracast::io {

namespace {

struct Format {
    const char* driver;
    bool holds_tables;
    bool holds_shapes;
    /// The peak RAM of the in-memory draft, measured with narrow and with wide tables.
    std::size_t bytes_per_row;
    std::size_t bytes_per_cell;
};

/// GDAL writes more formats, but these are the ones for which we guard text and other layers. An
/// SQLite file, for one, would be replaced with all its tables.
const std::map<std::string, Format> formats{{"csv", {"CSV", true, false, 60, 24}},
                                            {"xlsx", {"XLSX", true, false, 200, 50}},
                                            {"ods", {"ODS", true, false, 200, 50}},
                                            {"gpkg", {"GPKG", true, true, 140, 16}},
                                            {"geojson", {"GeoJSON", false, true, 200, 34}},
                                            {"shp", {"ESRI Shapefile", false, true, 300, 28}},
                                            {"fgb", {"FlatGeobuf", false, true, 140, 16}}};

bool holds(const std::string& destination, bool Format::* content) {
    const auto format = formats.find(extension_of(destination));
    return format != formats.end() && format->second.*content;
}

/// Escapes text for a format, so that it is not run as a formula. Refuses text that would be cut.
std::string as_plain_text(const std::string& text, const std::string& extension) {
    // A spreadsheet program runs a cell of a CSV file that begins as a formula does.
    if (extension == "csv") return text.find_first_of("=+-@\t\r") == 0 ? "'" + text : text;
    // GDAL writes this prefix as a formula. It drops a control character from XML afterwards.
    if (extension == "ods" && text.starts_with("of:=")) return "\x01" + as_xml_text(text);
    if (extension == "ods" || extension == "xlsx") return as_xml_text(text);
    constexpr std::size_t longest_in_dbf = 254;
    if (extension == "shp" && text.size() > longest_in_dbf) {
        throw InputError("A shapefile would cut '{:.40}...' at {} bytes. Use .gpkg.", text,
                         longest_in_dbf);
    }
    return text;
}

template <class Value>
bool add_field(OGRLayer& layer, const std::string& name, const std::vector<Value>& /*values*/,
               bool is_date) {
    OGRFieldDefn field(name.c_str(), std::is_floating_point_v<Value> ? OFTReal
                                     : std::is_integral_v<Value>     ? OFTInteger
                                                                     : OFTString);
    if (is_date) field.SetType(OFTDateTime);
    if (std::is_same_v<Value, float>) field.SetSubType(OFSTFloat32);
    return layer.CreateField(&field) == OGRERR_NONE;
}

template <class Value>
void set_field(OGRFeature& row, int field, const Value& value, const std::string& extension) {
    if constexpr (std::is_same_v<Value, std::string>) {
        row.SetField(field, as_plain_text(value, extension).c_str());
    } else if (!std::isnan(value)) {
        row.SetField(field, value);
    }
}

OGRLayer* create_layer(GDALDataset& dataset, const std::string& name, const Features* features,
                       const std::string& destination) {
    if (features == nullptr) return dataset.CreateLayer(name.c_str(), nullptr, wkbNone);
    const OGRSpatialReference crs = spatial_reference_of(features->crs);
    if (extension_of(destination) == "geojson" && crs.GetAuthorityCode(nullptr) == nullptr) {
        throw InputError("'{}' cannot record a CRS that has no code. Use .gpkg.", destination);
    }
    // FlatGeobuf's index would change the order of the rows.
    const CPLStringList options(std::vector<std::string>{"ENCODING=UTF-8", "SPATIAL_INDEX=NO"});
    constexpr std::array types{wkbPoint, wkbLineString, wkbMultiPolygon};
    OGRwkbGeometryType type = types.at(static_cast<std::size_t>(features->geometry));
    if (type != wkbMultiPolygon && !features->shapes.empty()) {
        type = features->shapes.front().geometry().getGeometryType();
    }
    return dataset.CreateLayer(name.c_str(), crs.IsEmpty() ? nullptr : &crs, type, options.List());
}

void write_rows(const Table& table, const Features* features, const TableLabels& labels,
                const StagedFile& file, Progress& progress) {
    const GdalScope gdal;
    const std::string& destination = file.destination();
    const auto failure = [&] {
        return std::runtime_error(
            fmt::format("Writing '{}' failed: {}", destination, gdal.error()));
    };
    const std::string extension = extension_of(destination);
    const std::size_t rows =
        std::visit([](const auto& values) { return values.size(); }, table.front().values);
    check_row_count(destination, rows);

    DraftLayer draft(formats.at(extension).driver, destination);
    GDALDataset* const dataset = draft.dataset();
    OGRLayer* const layer =
        dataset != nullptr ? create_layer(*dataset, labels.layer, features, destination) : nullptr;
    if (layer == nullptr) throw failure();
    for (const auto& [key, value] : labels.metadata) {
        layer->SetMetadataItem(key.c_str(), value.c_str());
    }
    for (const Column& column : table) {
        // GDAL would write dates to CSV with slashes.
        const bool is_date = column.is_time && extension != "csv";
        const auto add = [&](const auto& values) {
            return add_field(*layer, column.name, values, is_date);
        };
        if (!std::visit(add, column.values)) throw failure();
    }
    const bool in_transaction = dataset->StartTransaction() == OGRERR_NONE;
    for (std::size_t index = 0; index < rows; ++index) {
        OGRFeature row(layer->GetLayerDefn());
        for (int field = 0; const Column& column : table) {
            std::visit(
                [&](const auto& values) { set_field(row, field++, values[index], extension); },
                column.values);
        }
        if (features != nullptr) row.SetGeometry(&features->shapes[index].geometry());
        if (layer->CreateFeature(&row) != OGRERR_NONE) throw failure();
        progress.poll();
    }
    if (in_transaction) dataset->CommitTransaction();
    if (gdal.failed()) throw failure();
    draft.save_as(file, progress);
}

}  // namespace

void check_row_count(const std::string& destination, std::size_t rows) {
    constexpr std::size_t rows_in_a_sheet = 1 << 20;
    const std::string extension = extension_of(destination);
    if (rows < rows_in_a_sheet || (extension != "xlsx" && extension != "ods")) return;
    throw InputError("'{}' cannot hold {} rows. Use .csv or .gpkg.", destination, rows);
}

std::size_t bytes_per_row(const Destination& output, std::size_t columns) {
    const auto format = formats.find(extension_of(file_of_layer(output.path)));
    return format == formats.end()
               ? 0
               : format->second.bytes_per_row + columns * format->second.bytes_per_cell;
}

void check_table_format(const std::string& destination, std::string_view parameter,
                        const std::vector<std::string>& further_extensions) {
    if (holds(destination, &Format::holds_tables) ||
        std::ranges::count(further_extensions, extension_of(destination)) > 0) {
        return;
    }
    std::string further;
    for (const std::string& each : further_extensions) further += fmt::format(".{}, ", each);
    throw InputError("`{}` '{}' is a table, so it must end in {}.csv, .gpkg, .xlsx or .ods.",
                     parameter, destination, further);
}

bool holds_shapes(const std::string& destination) {
    return holds(destination, &Format::holds_shapes);
}

void check_layer_format(const std::string& destination, std::string_view parameter,
                        std::string_view geometry) {
    const bool may_be_table = geometry != name_of(Geometry::polygon);
    if (holds_shapes(destination) || (may_be_table && holds(destination, &Format::holds_tables))) {
        return;
    }
    throw InputError("`{}` '{}' is {}s, so it must end in .gpkg, .shp, .geojson or .fgb{}.",
                     parameter, destination, geometry,
                     may_be_table ? ", or as a table in .csv, .xlsx or .ods" : "");
}

void write(const Table& table, const TableLabels& labels, const StagedFile& file,
           Progress& progress) {
    write_rows(table, nullptr, labels, file, progress);
}

void write(const Features& features, const TableLabels& labels, const StagedFile& file,
           Progress& progress) {
    write_rows(features.table, holds_shapes(file.destination()) ? &features : nullptr, labels, file,
               progress);
}

}  // namespace terracast::io
