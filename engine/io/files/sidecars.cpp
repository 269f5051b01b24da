#include "engine/io/files/sidecars.hpp"

#include <algorithm>

#include "engine/io/files/paths.hpp"
#include "engine/io/gdal.hpp"

namespace terracast::io {

namespace {

/// Marks each style that Terracast writes. QGIS drops it when a user saves their own over one.
constexpr std::string_view style_mark = "<!-- Written by Terracast -->";
constexpr std::string_view owner_mark = "<!-- For the dataset that ends in .";

std::vector<std::string> listed_files(const std::string& path) {
    const GdalScope gdal;
    const GDALDatasetUniquePtr dataset = open_dataset(path, GDAL_OF_RASTER | GDAL_OF_VECTOR);
    // A VRT's file list holds its sources, which are not its sidecar files.
    if (!dataset || std::string_view(dataset->GetDriverName()).ends_with("VRT")) return {};
    return CPLStringList(dataset->GetFileList());
}

/// The other files in its folder that differ from `path` only in their extension.
std::vector<std::string> namesakes_of(const std::string& path) {
    std::vector<std::string> found;
    for (const std::string& name : names_in(folder_of(path))) {
        if (name != CPLGetFilename(path.c_str()) &&
            CPLGetBasenameSafe(name.c_str()) == CPLGetBasenameSafe(path.c_str())) {
            found.push_back(joined(folder_of(path), name));
        }
    }
    return found;
}

bool has_file(const std::vector<std::string>& files, const std::string& file) {
    return std::ranges::any_of(files,
                               [&](const std::string& each) { return is_same_file(each, file); });
}

/// Lists the files of other datasets with the same base name as `path`, whose own files are `own`.
std::vector<std::string> files_of_namesakes(const std::string& path,
                                            const std::vector<std::string>& own) {
    std::vector<std::string> files;
    for (const std::string& other : namesakes_of(path)) {
        if (has_file(own, other)) continue;
        if (is_text_table(other)) {
            files.push_back(CPLResetExtensionSafe(other.c_str(), "prj"));
        } else if (const std::vector<std::string> its = listed_files(other); !has_file(its, path)) {
            std::ranges::copy(its, std::back_inserter(files));
        }
    }
    return files;
}

/// Lists a dataset's sidecar files: those that GDAL reports, and those that it would look for.
std::vector<std::string> side_files_of(const std::string& path) {
    const std::string stem = CPLGetBasenameSafe(path.c_str()) + ".";
    std::vector<std::string> files = listed_files(path);
    std::erase_if(files, [&](const std::string& file) {
        // GDAL also lists a scene's metadata, which all its bands share.
        const std::string extension = extension_of(file);
        return !std::string_view(CPLGetFilename(file.c_str())).starts_with(stem) ||
               !is_same_file(folder_of(file), folder_of(path)) || is_same_file(file, path) ||
               extension == "imd" || (extension == "xml" && !file.ends_with(".aux.xml"));
    });
    for (const char* const suffix :
         {".aux.xml", ".ovr", ".ovr.aux.xml", ".msk", ".msk.ovr", ".aux"}) {
        files.push_back(path + suffix);
    }
    if (extension_of(path) == "shp") {
        for (const char* const extension : {"qix", "sbn", "sbx", "qpj"}) {
            files.push_back(CPLResetExtensionSafe(path.c_str(), extension));
        }
    } else if (is_text_table(path) && exists(path)) {
        for (const char* const extension : {"prj", "csvt"}) {
            files.push_back(CPLResetExtensionSafe(path.c_str(), extension));
        }
    }
    std::erase_if(files, [](const std::string& file) { return !exists(file); });
    return files;
}

}  // namespace

std::vector<std::string> stale_sidecars(const StagedFile& file, const WriteRules& rules) {
    const std::string& target = file.target();
    std::vector<std::string> stale = side_files_of(target);
    const std::vector<std::string> companions = file.companions();
    if (stale.empty() && companions.empty()) return {};

    std::vector<std::string> own = stale;
    for (const std::string& name : companions) own.push_back(joined(folder_of(target), name));
    const std::vector<std::string> of_others = files_of_namesakes(target, own);
    const auto is_of_another = [&](const std::string& side) {
        return has_file(of_others, side) || rules.is_input(side);
    };
    for (const std::string& name : companions) {
        const std::string place = joined(folder_of(target), name);
        std::erase_if(stale, [&](const std::string& each) { return is_same_file(each, place); });
        if (!exists(place) || name.ends_with(".aux.xml") ||
            (exists(target) && !is_of_another(place)) ||
            content_of(place) == content_of(joined(folder_of(file.path()), name))) {
            continue;
        }
        throw InputError("Writing '{}' would replace '{}'. Choose another name.",
                         file.destination(), place);
    }
    for (const std::string& side : stale) {
        if (extension_of(side) != "prj" || is_text_table(target) || !is_of_another(side)) continue;
        throw InputError(
            "'{}' would take its CRS from '{}', which is another dataset's. Choose another name.",
            file.destination(), side);
    }
    std::erase_if(stale, is_of_another);
    return stale;
}

std::string style_path_of(const std::string& dataset) {
    return CPLResetExtensionSafe(dataset.c_str(), "qml");
}

bool may_write_style(const std::string& dataset, const WriteRules& rules, const Warn& warn) {
    const GdalScope gdal;
    const std::string place = style_path_of(dataset);
    const std::string older = content_of(place);
    if (exists(place) && older.find(style_mark) == std::string::npos) {
        warn(fmt::format("'{}' is a style that Terracast did not write, and was left as it is.",
                         place));
        return false;
    }
    const std::string stem = CPLGetBasenameSafe(dataset.c_str());
    for (const std::string& input : rules.inputs) {
        if (input.find(stem) == std::string::npos || !share_a_style(input, dataset) ||
            !exists(input)) {
            continue;
        }
        warn(fmt::format("'{}' has no style beside it, since QGIS would give it to '{}' too.",
                         dataset, input));
        return false;
    }
    if (older.empty()) return true;

    const bool names_its_owner = older.find(owner_mark) != std::string::npos;
    for (const std::string& other : namesakes_of(dataset)) {
        if (names_its_owner ? !older.ends_with(style_for(other, ""))
                            : is_text_table(other) || listed_files(other).empty() ||
                                  has_file(listed_files(other), dataset)) {
            continue;
        }
        warn(fmt::format("'{}' has no style beside it, since '{}' is that of '{}'.", dataset, place,
                         other));
        return false;
    }
    return true;
}

std::string style_for(const std::string& dataset, std::string_view qml) {
    return fmt::format("{}{}{} -->\n", qml, owner_mark, extension_of(dataset));
}

}  // namespace terracast::io
