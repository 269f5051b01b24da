// One part's results on the disk, as records in the order that they were computed.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>

#include "kernels/core/packet.hpp"

namespace terracast {

/// Which band of which output some cells belong to.
struct PieceLabel {
    std::int32_t output = 0;  ///< Index among the rasters begun with Run::begin().
    std::int32_t band = 0;
};

class PartFile {
public:
    PartFile(std::filesystem::path path, const char* mode);

    void write(PieceLabel label, std::span<const std::byte> cells);
    void write(const Packet& partial);

    /// Writes the final record with the checksum, and waits until the file is on disk.
    void seal();

    // read_piece() and read_partial() skip each other's records, and return nothing at the end.

    /// Reads the next raster piece into the front of `room`, and advances `room` past it.
    std::optional<PieceLabel> read_piece(std::span<std::byte>& room);
    std::optional<Packet> read_partial();

    /// True if the file was sealed and its checksum still matches.
    static bool is_whole(const std::filesystem::path& path);

private:
    struct Head {
        PieceLabel label;
        std::uint64_t bytes = 0;  ///< Size of the payload; in the last record, the checksum.
    };

    std::optional<Head> seek(bool is_partial);
    void append(std::span<const std::byte> bytes);
    void check(bool done) const;

    std::filesystem::path path_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    std::uint32_t checksum_ = 0;  ///< CRC-32 of everything written so far.
};

}  // namespace terracast
