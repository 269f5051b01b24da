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
/// Returns the extension in lower case, with no dot.
std::string extension_of(const std::string& path);

/// True if the path has one of `extensions`, which has commas between them.
bool has_extension_among(const std::string& path, std::string_view extensions);

/// As in QGIS, "file.gpkg|layername=roofs" picks one layer of a file.
inline constexpr std::string_view layer_mark = "|layername=";
std::string file_of_layer(const std::string& source);
/// Returns the layer's name in `source`, or an empty string if it names none.
std::string layer_named_in(const std::string& source);
std::string layer_source(const std::string& file, const std::string& layer);

/// True for a .csv, .tsv or .txt file.
bool is_text_table(const std::string& path);

bool exists(const std::string& path);
bool is_folder(const std::string& path);

/// True if the file is on a disk or in memory, so that reading all of it costs no download.
bool is_local(const std::string& path);

std::filesystem::path native_path(const std::string& utf8);

/// Returns the file's size in bytes, or 0 if there is no such file.
std::int64_t size_of(const std::string& path);

/// Returns the free space on the folder's disk, or nothing if the folder is not on a disk.
std::optional<std::int64_t> free_bytes_in(const std::string& folder);

/// Returns the file's size and modification time as text, or an empty string if it is missing.
std::string stamp_of(const std::string& path);

/// Returns the file's bytes, or an empty string if it cannot be read.
std::string content_of(const std::string& path);

/// Writes `text` to a file. Returns false if not all of it was written.
bool write_text(const std::string& path, std::string_view text);

/// Follows symbolic links, even to a file that does not exist yet. Returns other paths unchanged.
std::string resolve_symlinks(const std::string& path);

/// Lists the names of the files and folders in `folder`.
std::vector<std::string> names_in(const std::string& folder);

/// Returns the canonical absolute path of a file on a disk, and any other path unchanged.
std::string resolved(const std::string& path);

/// True if both paths name one file, also through links and for files that do not exist yet.
bool is_same_file(const std::string& a, const std::string& b);

/// True if two paths differ at most in their extension, so that QGIS gives both the same .qml.
bool share_a_style(const std::string& a, const std::string& b);

/// Makes GDAL read remote and gzip files anew. It keeps parts of them for as long as the process
/// lives, and would join an old header to new cells.
void forget_cached_files();

}  // namespace terracast::io
