#include "engine/io/files/paths.hpp"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <cpl_vsi_virtual.h>

#include <filesystem>
#include <memory>
#include <system_error>

#include "engine/system/system.hpp"
#include "engine/text.hpp"

namespace terracast::io {

std::string folder_of(const std::string& path) {
    const std::string folder = CPLGetDirnameSafe(path.c_str());
    // To Windows, "E:" is the current folder on that drive, and GDAL turns "E:/" into that.
    return folder.size() == 2 && folder[1] == ':' ? path.substr(0, 3) + "." : folder;
}

std::string joined(const std::string& folder, const std::string& name) {
    return CPLFormFilenameSafe(folder.c_str(), name.c_str(), nullptr);
}

std::string extension_of(const std::string& path) {
    return lower_case(CPLGetExtensionSafe(path.c_str()));
}

std::string file_of_layer(const std::string& source) {
    return source.substr(0, source.find(layer_mark));
}

std::string layer_named_in(const std::string& source) {
    const std::size_t mark = source.find(layer_mark);
    return mark == std::string::npos ? "" : source.substr(mark + layer_mark.size());
}

std::string layer_source(const std::string& file, const std::string& layer) {
    return file + std::string(layer_mark) + layer;
}

bool is_text_table(const std::string& path) {
    const bool has_query = path.find("://") < path.find('?');
    const std::string extension = extension_of(has_query ? path.substr(0, path.find('?')) : path);
    return extension == "csv" || extension == "tsv" || extension == "txt";
}

bool exists(const std::string& path) {
    VSIStatBufL status;
    return VSIStatL(path.c_str(), &status) == 0;
}

bool is_folder(const std::string& path) {
    VSIStatBufL status;
    return VSIStatL(path.c_str(), &status) == 0 && VSI_ISDIR(status.st_mode);
}

bool has_extension_among(const std::string& path, std::string_view extensions) {
    return std::ranges::count(split_list(extensions), extension_of(path)) > 0;
}

bool is_local(const std::string& path) {
    return VSIIsLocal(path.c_str()) &&
           (path.starts_with("vrt://") || path.find("://") == std::string::npos);
}

std::filesystem::path native_path(const std::string& utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

std::int64_t size_of(const std::string& path) {
    VSIStatBufL status;
    return VSIStatL(path.c_str(), &status) == 0 ? status.st_size : 0;
}

std::optional<std::int64_t> free_bytes_in(const std::string& folder) {
    const std::int64_t bytes = VSIGetDiskFreeSpace(folder.c_str());
    return bytes < 0 ? std::nullopt : std::optional(bytes);
}

std::string stamp_of(const std::string& path) {
    VSIStatBufL file;
    if (VSIStatL(path.c_str(), &file) != 0) return {};
    return std::to_string(file.st_size) + " bytes, changed " + std::to_string(file.st_mtime) +
           " s after 1970";
}

void forget_cached_files() {
    VSICurlClearCache();
    // Only another gzip file displaces the last one. Two bytes are its signature.
    const std::string other = VSIMemGenerateHiddenFilename("other.gz");
    write_text(other, "\x1f\x8b");
    const VSIVirtualHandleUniquePtr opened(VSIFOpenL(("/vsigzip/" + other).c_str(), "rb"));
    VSIUnlink(other.c_str());
}

std::string content_of(const std::string& path) {
    GByte* bytes = nullptr;
    vsi_l_offset size = 0;
    if (VSIIngestFile(nullptr, path.c_str(), &bytes, &size, -1) == 0) return {};
    const std::unique_ptr<GByte, decltype(&VSIFree)> owner(bytes, VSIFree);
    return {bytes, bytes + size};
}

bool write_text(const std::string& path, std::string_view text) {
    const VSIVirtualHandleUniquePtr file(VSIFOpenL(path.c_str(), "wb"));
    return file && file->Write(text.data(), 1, text.size()) == text.size() && file->Close() == 0;
}

std::string resolve_symlinks(const std::string& path) {
    constexpr int most_links = 40;
    std::filesystem::path place = native_path(path);
    std::error_code none;
    for (int link = 0; link < most_links && std::filesystem::is_symlink(place, none); ++link) {
        place = place.parent_path() / std::filesystem::read_symlink(place, none);
    }
    const std::u8string found = place.u8string();
    return {found.begin(), found.end()};
}

std::vector<std::string> names_in(const std::string& folder) {
    std::vector<std::string> names = CPLStringList(VSIReadDir(folder.c_str()));
    std::erase(names, ".");
    std::erase(names, "..");
    return names;
}

std::string resolved(const std::string& path) {
    std::error_code none;
    const std::u8string found = std::filesystem::canonical(native_path(path), none).u8string();
    return none ? path : std::string(found.begin(), found.end());
}

bool is_same_file(const std::string& a, const std::string& b) {
    return !a.empty() && !b.empty() && (a == b || are_one_file(native_path(a), native_path(b)));
}

bool share_a_style(const std::string& a, const std::string& b) {
    return !a.empty() && !b.empty() &&
           is_same_file(CPLResetExtensionSafe(a.c_str(), "qml"),
                        CPLResetExtensionSafe(b.c_str(), "qml"));
}

}  // namespace terracast::io
