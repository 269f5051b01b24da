// One part's results on the disk, as records in the order that they were computed. docs/scaling.md
// describes the format.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>

#include "engine/execution/partial_result.hpp"

namespace terracast {

/// Which band of which output some cells belong to.
struct PieceLabel {
    int output = 0;  ///< Index among the rasters begun with Run::begin().
    int band = 0;
};

/// Returns the CRC-32 of a file's first `size` bytes, or nothing if they cannot be read.
std::optional<std::uint32_t> checksum_of(const std::filesystem::path& path, std::int64_t size);

class PartFile {
public:
    PartFile(std::filesystem::path path, const char* mode);

    void write(PieceLabel label, Numbers cells);
    void write(const PartialResult& partial);

    /// Writes the last line, with the checksum, and waits until the file is on disk.
    void seal();

    // read_piece() and read_partial() skip each other's records, and return nothing at the end.

    /// Reads the next raster piece into the front of `room`, and advances `room` past it.
    std::optional<PieceLabel> read_piece(std::span<std::byte>& room);
    std::optional<PartialResult> read_partial();

    /// True if the file was sealed and its checksum still matches.
    static bool is_whole(const std::filesystem::path& path);

private:
    struct Header;

    void write(const std::optional<PieceLabel>& label, const PartialResult& arrays);
    std::optional<Header> next_header(bool of_piece);
    void append(std::span<const std::byte> bytes);
    void read(std::span<std::byte> bytes);
    void check(bool done) const;

    std::filesystem::path path_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    std::uint32_t checksum_ = 0;  ///< CRC-32 of everything written so far.
};

}  // namespace terracast
