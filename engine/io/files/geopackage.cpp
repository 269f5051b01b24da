#include "engine/io/files/geopackage.hpp"

#include <ogrsf_frmts.h>

#include <algorithm>

#include "engine/io/files/paths.hpp"
#include "engine/io/files/source_files.hpp"
#include "engine/io/gdal.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

/// Opens the GeoPackage for update. Refuses it if another connection is reading or writing.
GDALDatasetUniquePtr open_unlocked(const OutputFile& output) {
    const GdalScope gdal;
    const CPLConfigOptionSetter patience("SQLITE_BUSY_TIMEOUT", "1000", false);  // ms
    const std::array<const char*, 2> drivers{"GPKG", nullptr};
    GDALDatasetUniquePtr package(
        GDALDataset::Open(output.path.c_str(),
                          GDAL_OF_VECTOR | GDAL_OF_UPDATE | GDAL_OF_VERBOSE_ERROR, drivers.data()));
    // GDAL would not pass ROLLBACK or COMMIT to SQLite, having begun no transaction of its own.
    for (const char* const statement : {"BEGIN EXCLUSIVE", "END"}) {
        if (package && !gdal.failed()) package->ExecuteSQL(statement, nullptr, nullptr);
    }
    if (package && !gdal.failed()) return package;
    if (gdal.error().find("locked") != std::string::npos) {
        throw output.refusal(
            "is locked by another program. Close it there, or choose another name");
    }
    throw output.refusal(fmt::format(
        "cannot be opened for writing, so it is left as it is. Choose another name. GDAL says: {}",
        gdal.error()));
}

/// Lists the user's tables and views, including saved styles and projects. The names are in lower
/// case, since SQLite ignores case.
std::vector<std::string> tables_in(GDALDataset& package) {
    OGRLayer* const rows = package.ExecuteSQL(
        "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND "
        "NOT (name GLOB 'gpkg_*' OR name GLOB 'rtree_*' OR name GLOB 'sqlite_*')",
        nullptr, nullptr);
    std::vector<std::string> names;
    if (rows == nullptr) return names;
    for (const auto& row : *rows) names.push_back(lower_case(row->GetFieldAsString(0)));
    package.ReleaseResultSet(rows);
    return names;
}

bool is_only_added(const OutputFile& output) {
    if (exists(resolve_symlinks(output.path) + "-journal")) return false;
    const GDALDatasetUniquePtr package = open_dataset(output.path, GDAL_OF_VECTOR | GDAL_OF_RASTER);
    const std::vector<std::string> tables =
        package ? tables_in(*package) : std::vector<std::string>{};
    return !tables.empty() && std::ranges::count(tables, lower_case(output.named_layer)) == 0;
}

std::string tool_of(OGRLayer& layer) {
    const char* const tool = layer.GetMetadataItem("TERRACAST_TOOL");
    return tool != nullptr ? tool : "";
}

/// True if `output` replaces `layer`. By default a tool names its layer after itself, with a suffix
/// such as "illustrative" for any caveat.
bool is_replaced(OGRLayer& layer, const OutputFile& output) {
    const std::string name = lower_case(layer.GetName());
    if (!output.named_layer.empty()) return name == lower_case(output.named_layer);
    return tool_of(layer) == output.tool &&
           (name == output.tool || name == output.tool + "_illustrative");
}

bool is_read(OGRLayer& layer, const OutputFile& output, const WriteRules& rules) {
    // A user's layer may be read in ways that name no layer, as a tile index is.
    if (tool_of(layer).empty() && rules.is_input(output.path)) return true;
    return std::ranges::any_of(rules.inputs, [&](const std::string& input) {
        const std::string named = layer_named_in(input);
        return (named == layer.GetName() || named == any_layer) &&
               is_same_file(file_of_layer(input), output.path);
    });
}

bool copy_layer(OGRLayer& from, GDALDataset& package) {
    OGRLayer* const to =
        package.CreateLayer(from.GetName(), from.GetSpatialRef(), from.GetGeomType());
    if (to == nullptr) return false;
    to->SetMetadata(from.GetMetadata());
    for (const OGRFieldDefn* const field : from.GetLayerDefn()->GetFields()) {
        if (to->CreateField(field) != OGRERR_NONE) return false;
    }
    for (const auto& feature : from) {
        OGRFeature copy(to->GetLayerDefn());
        if (copy.SetFrom(feature.get()) != OGRERR_NONE || to->CreateFeature(&copy) != OGRERR_NONE) {
            return false;
        }
    }
    return to->SyncToDisk() == OGRERR_NONE && package.FlushCache() == CE_None;
}

}  // namespace

void check_not_in_use(const OutputFile& output) {
    for (const char* const suffix : {"-wal", "-journal"}) {
        const std::string journal = resolve_symlinks(output.path) + suffix;
        if (!exists(journal)) continue;
        throw output.refusal(fmt::format(
            "is being edited, as '{}' shows. Stop editing and close it, or choose another name",
            CPLGetFilename(journal.c_str())));
    }
}

Placement check_layer(const OutputFile& output, const WriteRules& rules) {
    const GdalScope gdal;
    // QGIS leaves a -wal file beside much that it has open. SQLite can still add a layer safely.
    if (output.named_layer.empty() || !is_only_added(output)) check_not_in_use(output);
    const GDALDatasetUniquePtr package = open_unlocked(output);
    std::vector<std::string> others = tables_in(*package);
    for (OGRLayer* const layer : package->GetLayers()) {
        if (!is_replaced(*layer, output)) continue;
        if (is_read(*layer, output, rules)) {
            throw output.refusal("is also an input. Choose another name");
        }
        if (!rules.overwrite) throw output.refusal("exists. Set `overwrite` to replace it");
        std::erase(others, lower_case(layer->GetName()));
    }
    const std::string name =
        output.named_layer.empty() ? output.tool : lower_case(output.named_layer);
    if (std::ranges::count(others, name) > 0) {
        throw output.refusal(
            fmt::format("has a layer '{}' that Terracast did not write. Name another, as in '{}'",
                        name, layer_source(output.path, name + "_2")));
    }
    return others.empty() ? Placement::as_file : Placement::into_geopackage;
}

void check_only_raster(const OutputFile& output) {
    const GdalScope gdal;
    if (tables_in(*open_unlocked(output)).size() <= 1) return;
    throw output.refusal("holds other layers, which would be lost. Choose another name");
}

void copy_into_geopackage(const StagedFile& staged, const OutputFile& output) {
    const GDALDatasetUniquePtr package = open_unlocked(output);
    const GdalScope gdal;
    const GDALDatasetUniquePtr source = open_dataset(staged.path(), GDAL_OF_VECTOR);
    bool done = source && package->StartTransaction() == OGRERR_NONE;
    for (int index = package->GetLayerCount() - 1; done && index >= 0; --index) {
        if (is_replaced(*package->GetLayer(index), output)) {
            done = package->DeleteLayer(index) == OGRERR_NONE;
        }
    }
    done = done && copy_layer(*source->GetLayer(0), *package) && !gdal.failed() &&
           package->CommitTransaction() == OGRERR_NONE;
    if (!done) package->RollbackTransaction();
    package->Close();
    if (!done) {
        throw std::runtime_error(fmt::format("Writing '{}' failed: {}", output.path, gdal.error()));
    }
}

}  // namespace terracast::io
