#include "engine/io/table.hpp"

#include <ogrsf_frmts.h>

#include <cmath>
#include <map>

#include "engine/io/gdal.hpp"
#include "engine/io/paths.hpp"
#include "engine/io/staged_file.hpp"

namespace terracast::io {

namespace {

const std::map<std::string, const char*> formats{
    {"csv", "CSV"}, {"gpkg", "GPKG"}, {"xlsx", "XLSX"}, {"ods", "ODS"}};

/// A spreadsheet program runs a cell of a CSV file that begins as a formula does.
std::string as_plain_text(const std::string& text) {
    return text.find_first_of("=+-@\t\r") == 0 ? "'" + text : text;
}

template <class Value>
bool add_field(OGRLayer& layer, const std::string& name, const std::vector<Value>& /*values*/) {
    OGRFieldDefn field(name.c_str(), std::is_floating_point_v<Value> ? OFTReal
                                     : std::is_integral_v<Value>     ? OFTInteger
                                                                     : OFTString);
    if (std::is_same_v<Value, float>) field.SetSubType(OFSTFloat32);
    return layer.CreateField(&field) == OGRERR_NONE;
}

template <class Value>
void set_field(OGRFeature& row, int field, const Value& value, bool is_csv) {
    if constexpr (std::is_same_v<Value, std::string>) {
        row.SetField(field, (is_csv ? as_plain_text(value) : value).c_str());
    } else if (!std::isnan(value)) {
        row.SetField(field, value);
    }
}

}  // namespace

void check_table_format(const std::string& destination, std::string_view parameter) {
    if (formats.contains(extension_of(destination))) return;
    throw InputError("`{}` '{}' is a table, so it must end in .csv, .gpkg, .xlsx or .ods.",
                     parameter, destination);
}

std::string encoded(const Table& table, const std::string& destination, const std::string& layer,
                    Progress& progress) {
    const GdalScope gdal;
    const auto failure = [&] {
        return std::runtime_error(
            fmt::format("Writing '{}' failed: {}", destination, gdal.error()));
    };
    const std::string extension = extension_of(destination);
    const std::size_t rows =
        std::visit([](const auto& values) { return values.size(); }, table.front().values);
    constexpr std::size_t rows_in_a_sheet = 1 << 20;
    if (rows >= rows_in_a_sheet && (extension == "xlsx" || extension == "ods")) {
        throw InputError("'{}' cannot hold {} rows. Use .csv or .gpkg.", destination, rows);
    }

    const StagedFile scratch("/vsimem/table." + extension);
    const std::string path = scratch.path();
    GDALDatasetUniquePtr file(
        driver_named(formats.at(extension)).Create(path.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
    OGRLayer* const sheet = file ? file->CreateLayer(layer.c_str(), nullptr, wkbNone) : nullptr;
    if (sheet == nullptr) throw failure();
    for (const Column& column : table) {
        const auto add = [&](const auto& values) { return add_field(*sheet, column.name, values); };
        if (!std::visit(add, column.values)) throw failure();
    }
    const bool in_transaction = file->StartTransaction() == OGRERR_NONE;
    for (std::size_t index = 0; index < rows; ++index) {
        OGRFeature row(sheet->GetLayerDefn());
        for (int field = 0; const Column& column : table) {
            std::visit(
                [&](const auto& values) {
                    set_field(row, field++, values[index], extension == "csv");
                },
                column.values);
        }
        if (sheet->CreateFeature(&row) != OGRERR_NONE) throw failure();
        progress.poll();
    }
    if (in_transaction) file->CommitTransaction();
    file.reset();
    if (gdal.failed()) throw failure();
    return content_of(path);
}

}  // namespace terracast::io
