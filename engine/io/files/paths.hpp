// UTF-8 paths, on disk or in GDAL's virtual file systems such as /vsimem/.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace terracast::io {

std::string folder_of(const std::string& path);
std::string joined(const std::string& folder, const std::string& name);
/// In lower case, with no dot.
std::string extension_of(const std::string& path);

/// As in QGIS, "file.gpkg|layername=roofs" picks one layer of a file.
inline constexpr std::string_view layer_mark = "|layername=";
std::string file_of_layer(const std::string& source);
/// Empty if it names none.
std::string layer_named_in(const std::string& source);
std::string layer_source(const std::string& file, const std::string& layer);

/// A CSV file, or the like.
bool is_text_table(const std::string& path);

bool exists(const std::string& path);
bool is_folder(const std::string& path);

/// Whether it is on a disk or in memory, so that reading all of it costs no download.
bool is_local(const std::string& path);

std::filesystem::path native_path(const std::string& utf8);

/// 0 if there is no such file.
std::int64_t size_of(const std::string& path);

/// On the disk of that folder. Nothing if it is on none.
std::optional<std::int64_t> free_bytes_in(const std::string& folder);

/// Its size and its time, or nothing if it has none.
std::string stamp_of(const std::string& path);

/// Empty if it cannot be read.
std::string content_of(const std::string& path);

/// False if not all of it was written.
bool write_text(const std::string& path, std::string_view text);

/// What a symbolic link leads to, even if that does not exist yet. Any other path as it is.
std::string behind_links(const std::string& path);

/// Of the files and folders in a folder.
std::vector<std::string> names_in(const std::string& folder);

/// From the root and through links, if it is a file on a disk. Otherwise as it is.
std::string resolved(const std::string& path);

/// Also through links, and for files that do not exist yet.
bool is_same_file(const std::string& a, const std::string& b);

/// Whether they differ at most in their extension, so that QGIS gives both the same .qml.
bool share_a_style(const std::string& a, const std::string& b);

}  // namespace terracast::io
