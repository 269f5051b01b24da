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
    std::int32_t output = 0;  ///< Counted among those that were begun.
    std::int32_t band = 0;
};

class PartFile {
public:
    PartFile(std::filesystem::path path, const char* mode);

    void write(PieceLabel label, std::span<const std::byte> cells);
    void write(const Packet& partial);

    /// Ends it, and waits until it is on the disk.
    void seal();

    // Each of these two passes over the other's records, and gives nothing after the last.

    /// Fills the front of `room`, and shortens it by that.
    std::optional<PieceLabel> read_piece(std::span<std::byte>& room);
    std::optional<Packet> read_partial();

    /// Whether it was sealed, and still has that checksum.
    static bool is_whole(const std::filesystem::path& path);

private:
    struct Head {
        PieceLabel label;
        std::uint64_t bytes = 0;  ///< Those that follow; in the last record, the checksum.
    };

    std::optional<Head> seek(bool is_partial);
    void append(std::span<const std::byte> bytes);
    void check(bool done) const;

    std::filesystem::path path_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    std::uint32_t checksum_ = 0;  ///< Of all that was written.
};

}  // namespace terracast
