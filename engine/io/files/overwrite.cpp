#include "engine/io/files/overwrite.hpp"

#include <cpl_vsi_virtual.h>

#include <algorithm>

#include "engine/io/files/geopackage.hpp"
#include "engine/io/files/paths.hpp"
#include "engine/io/gdal.hpp"
#include "engine/io/raster/write/series.hpp"
#include "engine/secrets.hpp"
#include "engine/system/system.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

constexpr std::string_view workbook_mark = "Written by Terracast";

/// True for a path inside an archive. GDAL can neither rename nor remove a file there, so no output
/// can be staged there.
bool is_in_archive(std::string_view path) {
    constexpr auto prefixes =
        std::to_array({"/vsizip", "/vsigzip", "/vsitar", "/vsi7z", "/vsirar"});
    return std::ranges::any_of(prefixes,
                               [&](const char* prefix) { return path.starts_with(prefix); });
}

bool is_our_workbook(const std::string& path) {
    const VSIVirtualHandleUniquePtr file(VSIFOpenL(path.c_str(), "rb"));
    std::string end(workbook_mark.size(), 0);
    return file && file->Seek(size_of(path) - end.size(), SEEK_SET) == 0 &&
           file->Read(end.data(), end.size(), 1) == 1 && end == workbook_mark;
}

bool is_our_raster(GDALDataset& dataset) {
    // NetCDF puts a prefix before each key.
    return std::ranges::any_of(CPLStringList(static_cast<CSLConstList>(dataset.GetMetadata())),
                               [](std::string_view item) {
                                   return item.find("TERRACAST_TOOL=") != std::string_view::npos;
                               });
}

/// Refuses to replace a file that can hold several datasets, unless it holds one Terracast result.
void check_container(const OutputFile& output) {
    if (has_extension_among(output.path, "xlsx, ods")) {
        if (is_our_workbook(output.path)) return;
        throw output.refusal(
            "is a workbook that Terracast did not write, or that was saved again since. Its sheets "
            "would be lost. Choose another name, or delete it");
    }
    if (output.is_layer) return;  // The other vector formats hold only one layer.
    const bool is_container =
        has_extension_among(output.path, "gpkg, sqlite, mbtiles, nc, nc4, h5, hdf, kea, pix");
    const GdalScope gdal;
    const GDALDatasetUniquePtr old = open_dataset(output.path, GDAL_OF_RASTER | GDAL_OF_VECTOR);
    if (!old && is_container) {
        throw output.refusal(
            "cannot be opened, so nothing shows what would be lost. Choose another name, or delete "
            "it");
    }
    if (old && (old->GetMetadataItem("SUBDATASET_2_NAME", "SUBDATASETS") != nullptr ||
                (old->GetLayerCount() > 0 && !has_only_a_band_axis(*old)) ||
                (is_container && !is_our_raster(*old)))) {
        throw output.refusal("holds other layers, which would be lost. Choose another name");
    }
}

void check_not_held_open(const OutputFile& output) {
    if (is_held_open(native_path(output.path))) {
        throw output.refusal(
            "is open in a program, so Windows cannot replace it. Remove its layer from QGIS, or "
            "close it, or choose another name");
    }
    std::vector<std::string> sidecars{output.path + ".ovr", output.path + ".aux.xml"};
    const bool is_shapefile = extension_of(output.path) == "shp";
    sidecars.push_back(CPLResetExtensionSafe(output.path.c_str(), "qml"));
    for (const char* const extension : {"dbf", "shx", "prj"}) {
        if (is_shapefile) sidecars.push_back(CPLResetExtensionSafe(output.path.c_str(), extension));
    }
    for (const std::string& sidecar : sidecars) {
        if (!is_held_open(native_path(sidecar))) continue;
        throw output.refusal(fmt::format(
            "would replace '{}', which is open in a program. Close it, or choose another name",
            sidecar));
    }
}

}  // namespace

bool WriteRules::is_input(const std::string& path) const {
    return exists(path) && std::ranges::any_of(inputs, [&](const std::string& input) {
               return is_same_file(path, input);
           });
}

InputError OutputFile::refusal(std::string_view why) const {
    return InputError("`{}` {} {}.", parameter,
                      quoted_source(named_layer.empty() ? path : layer_source(path, named_layer)),
                      why);
}

Placement check_replaceable(const OutputFile& output, const WriteRules& rules) {
    const std::string& path = output.path;
    if (output.named_layer.empty() && rules.is_input(path)) {
        throw output.refusal("is also an input. Choose another name");
    }
    if (is_folder(path) && !is_own_zarr(path)) {
        throw output.refusal(
            extension_of(path) == "zarr"
                ? "holds more than a result of Terracast, which would be lost. Choose another name"
                : "is a folder. Give the name of a file");
    }
    if (exists(path) && !rules.overwrite && output.named_layer.empty()) {
        throw output.refusal("exists. Set `overwrite` to replace it");
    }
    // A smaller file has no format's signature, like the empty file that mkstemp leaves.
    constexpr std::int64_t least_content = 16;
    const bool has_content = size_of(path) >= least_content;
    const bool is_geopackage = extension_of(path) == "gpkg";
    if (has_content && is_geopackage && output.is_layer) {
        const Placement placement = check_layer(output, rules);
        if (placement == Placement::as_file) check_not_held_open(output);
        return placement;
    }
    if (has_extension_among(path, "gpkg, sqlite, mbtiles")) check_not_in_use(output);
    check_not_held_open(output);
    if (!has_content) return Placement::as_file;
    if (is_geopackage) check_only_raster(output);
    check_container(output);
    return Placement::as_file;
}

void check_writable(const OutputFile& output, const WriteRules& rules) {
    const GdalScope gdal;
    const std::string& path = output.path;
    if (!output.named_layer.empty() && (!output.is_layer || extension_of(path) != "gpkg")) {
        throw output.refusal("names a layer, which only tables and vector layers in a .gpkg can");
    }
    check_netcdf_path(resolve_symlinks(path));
    if (is_in_archive(path)) {
        throw output.refusal("is in an archive. Write it to a folder, then pack it");
    }
    const std::string folder = folder_of(resolve_symlinks(path));
    sweep_dead_runs(folder);
    check_replaceable(output, rules);
    if (!path.starts_with("/vsi") && !is_folder(folder)) {
        throw output.refusal("is in a folder that does not exist");
    }
    const StagedFile trial(path);
    if (!VSIVirtualHandleUniquePtr(VSIFOpenL(trial.path().c_str(), "wb"))) {
        throw output.refusal("cannot be written: " + system_reason());
    }
}

void mark_workbook(const std::string& path) {
    // A ZIP file ends with the 16-bit length of its comment, which GDAL leaves 0.
    const std::string comment =
        std::string{static_cast<char>(workbook_mark.size()), 0}.append(workbook_mark);
    const VSIVirtualHandleUniquePtr file(VSIFOpenL(path.c_str(), "r+b"));
    if (file && file->Seek(size_of(path) - 2, SEEK_SET) == 0) {
        file->Write(comment.data(), comment.size(), 1);
    }
}

}  // namespace terracast::io
