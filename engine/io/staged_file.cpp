#include "engine/io/staged_file.hpp"

#include <cpl_vsi_virtual.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <random>
#include <system_error>

#include "engine/io/gdal.hpp"
#include "engine/io/paths.hpp"

namespace terracast::io {

namespace {

/// Stands in each style of ours. QGIS drops it when a user saves their own over one.
constexpr std::string_view style_mark = "<!-- Written by Terracast -->";

std::string system_reason() { return std::generic_category().message(errno); }

/// GDAL can neither rename nor remove a file in one, so nothing can be staged there.
bool is_in_archive(std::string_view path) {
    constexpr auto prefixes =
        std::to_array({"/vsizip", "/vsigzip", "/vsitar", "/vsi7z", "/vsirar"});
    return std::ranges::any_of(prefixes,
                               [&](const char* prefix) { return path.starts_with(prefix); });
}

bool is_input(const std::string& path, const WriteRules& rules) {
    return exists(path) && std::ranges::any_of(rules.inputs, [&](const std::string& input) {
               return is_same_file(path, input);
           });
}

/// Whether it is a container, such as a GeoPackage, with more in it than one result.
bool holds_other_layers(const std::string& path, const std::string& own_table) {
    const GDALDatasetUniquePtr old(
        GDALDataset::Open(path.c_str(), GDAL_OF_RASTER | GDAL_OF_VECTOR));
    constexpr auto of_one_layer = std::to_array({"csv", "svg", "shp", "geojson", "fgb"});
    if (!old || std::ranges::count(of_one_layer, extension_of(path)) > 0) return false;
    if (CSLFetchNameValue(old->GetMetadata("SUBDATASETS"), "SUBDATASET_2_NAME") != nullptr) {
        return true;
    }
    const bool is_layer = !own_table.empty();
    if (old->GetLayerCount() == 0) return is_layer && old->GetRasterCount() > 0;
    OGRLayer& layer = *old->GetLayer(0);
    const bool is_ours = layer.GetMetadataItem("TERRACAST_TOOL") != nullptr ||
                         std::string_view(layer.GetName()).starts_with(own_table);
    return !is_layer || old->GetRasterCount() > 0 || old->GetLayerCount() > 1 || !is_ours;
}

/// Whether another raster or vector layer beside `path` has that file too, as a .prj or .hdr.
bool is_shared(const std::string& file, const std::string& path,
               const std::vector<std::string>& own_companions) {
    const std::vector<std::string> names = CPLStringList(VSIReadDir(folder_of(path).c_str()));
    return std::ranges::any_of(names, [&](const std::string& name) {
        if (name == CPLGetFilename(path.c_str()) || std::ranges::count(own_companions, name) > 0 ||
            CPLGetBasenameSafe(name.c_str()) != CPLGetBasenameSafe(path.c_str())) {
            return false;
        }
        if (is_text_table(name)) return extension_of(file) == "prj";
        const GDALDatasetUniquePtr other(GDALDataset::Open(joined(folder_of(path), name).c_str(),
                                                           GDAL_OF_RASTER | GDAL_OF_VECTOR));
        return other &&
               std::ranges::any_of(CPLStringList(other->GetFileList()),
                                   [&](const char* own) { return is_same_file(own, file); });
    });
}

}  // namespace

void check_writable(const std::string& path, std::string_view parameter, const WriteRules& rules,
                    const std::string& table) {
    const GdalScope gdal;
    const auto refusal = [&](std::string_view why) {
        return InputError("`{}` '{}' {}.", parameter, path, why);
    };
    if (is_input(path, rules)) throw refusal("is also an input. Choose another name");
    if (is_in_archive(path)) throw refusal("is in an archive. Write it to a folder, then pack it");
    if (is_folder(path)) throw refusal("is a folder. Give the name of a file");
    if (exists(path)) {
        if (!rules.overwrite) throw refusal("exists. Set `overwrite` to replace it");
        if (holds_other_layers(path, table)) {
            throw refusal("holds other layers, which would be lost. Choose another name");
        }
    }
    if (!path.starts_with("/vsi") && !is_folder(folder_of(path))) {
        throw refusal("is in a folder that does not exist");
    }
    const StagedFile trial(path);
    if (!VSIVirtualHandleUniquePtr(VSIFOpenL(trial.path().c_str(), "wb"))) {
        throw refusal("cannot be written: " + system_reason());
    }
}

StagedFile::StagedFile(std::string destination)
    : destination_(std::move(destination)),
      folder_(joined(folder_of(destination_),
                     fmt::format(".terracast-{:08x}", std::random_device{}()))) {
    if (VSIMkdir(folder_.c_str(), 0777) != 0) {
        throw InputError("'{}' cannot be written: {}.", destination_, system_reason());
    }
}

StagedFile::~StagedFile() {
    const GdalScope gdal;
    VSIRmdirRecursive(folder_.c_str());
}

std::string StagedFile::path() const {
    return joined(folder_, CPLGetFilename(destination_.c_str()));
}

void StagedFile::write(std::string_view text) const { write(path(), text); }

void StagedFile::copy_from(const StagedFile& draft) const {
    write(content_of(draft.path()));
    for (const std::string& name : draft.companions()) {
        write(joined(folder_, name), content_of(joined(draft.folder_, name)));
    }
}

void StagedFile::write(const std::string& path, std::string_view text) const {
    if (write_text(path, text)) return;
    throw std::runtime_error(
        fmt::format("Writing '{}' failed: {}.", destination_, system_reason()));
}

void StagedFile::add_style(std::string_view text, const WriteRules& rules, const Warn& warn) const {
    const GdalScope gdal;
    const std::string place = CPLResetExtensionSafe(destination_.c_str(), "qml");
    if (exists(place) && content_of(place).find(style_mark) == std::string::npos) {
        warn(fmt::format("'{}' is a style that Terracast did not write, and was left as it is.",
                         place));
        return;
    }
    const std::string stem = CPLGetBasenameSafe(destination_.c_str());
    for (const std::string& input : rules.inputs) {
        if (input.find(stem) == std::string::npos || !share_a_style(input, destination_)) continue;
        warn(fmt::format("'{}' has no style beside it, since QGIS would give it to '{}' too.",
                         destination_, input));
        return;
    }

    write(CPLResetExtensionSafe(path().c_str(), "qml"), text);
}

std::vector<std::string> StagedFile::companions() const {
    std::vector<std::string> names = CPLStringList(VSIReadDir(folder_.c_str()));
    std::erase_if(names, [&](const std::string& name) {
        return name == "." || name == ".." || name == CPLGetFilename(destination_.c_str());
    });
    return names;
}

void StagedFile::check_companions(const WriteRules& rules) const {
    const GdalScope gdal;
    const std::vector<std::string> names = companions();
    for (const std::string& name : names) {
        const std::string place = joined(folder_of(destination_), name);
        if (!exists(place) || name.ends_with(".aux.xml") ||
            content_of(place) == content_of(joined(folder_, name))) {
            continue;
        }
        if (!exists(destination_) || is_input(place, rules) ||
            is_shared(place, destination_, names)) {
            throw InputError("Writing '{}' would replace '{}'. Choose another name.", destination_,
                             place);
        }
    }
}

void StagedFile::commit() const {
    const GdalScope gdal;
    const auto move = [&](const std::string& from, const std::string& to) {
        if (VSIRename(from.c_str(), to.c_str()) == 0) return;
        throw std::runtime_error(fmt::format("'{}' cannot be replaced: {}.", to, system_reason()));
    };
    // An older file's statistics, overviews and mask would be shown for the new one.
    for (const char* stale : {".aux.xml", ".ovr", ".msk"}) {
        VSIUnlink((destination_ + stale).c_str());
    }
    if (extension_of(destination_) == "shp") {
        for (const char* stale : {"qix", "sbn", "sbx"}) {  // Spatial indexes.
            VSIUnlink(CPLResetExtensionSafe(destination_.c_str(), stale).c_str());
        }
    }
    for (const std::string& name : companions()) {
        move(joined(folder_, name), joined(folder_of(destination_), name));
    }
    move(path(), destination_);
}

}  // namespace terracast::io
