#include "engine/execution/part_file.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <fstream>
#include <system_error>
#include <vector>

namespace terracast {

namespace {

// Markers that special records store in place of an output's index.
constexpr std::int32_t last_record = -1;
constexpr std::int32_t partial_record = -2;

std::uint32_t checksum_with(std::uint32_t before, std::span<const std::byte> bytes) {
    return bytes.empty()
               ? before
               : crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace

PartFile::PartFile(std::filesystem::path path, const char* mode)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), mode), std::fclose) {
    check(file_ != nullptr);
}

void PartFile::check(bool done) const {
    if (done) return;
    const bool is_readable = file_ && std::ferror(file_.get()) == 0;
    throw std::runtime_error(fmt::format(
        "The checkpoint's file '{}' failed: {}.", path_.string(),
        is_readable ? "it is damaged, so delete it" : std::generic_category().message(errno)));
}

void PartFile::append(std::span<const std::byte> bytes) {
    checksum_ = checksum_with(checksum_, bytes);
    check(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

void PartFile::write(PieceLabel label, std::span<const std::byte> cells) {
    const Head head{label, cells.size()};
    append(std::as_bytes(std::span(&head, 1)));
    append(cells);
}

void PartFile::write(const Packet& partial) {
    write({partial_record}, std::as_bytes(std::span(partial.bytes())));
}

void PartFile::seal() {
    const Head head{{last_record}, checksum_};
    check(std::fwrite(&head, sizeof(head), 1, file_.get()) == 1 && std::fflush(file_.get()) == 0);
    // Standard C++ flushes only as far as the system's cache, which a power cut would lose.
    if (fsync(fileno(file_.get())) != 0) {
        throw std::system_error(errno, std::generic_category(), path_.string());
    }
}

std::optional<PartFile::Head> PartFile::seek(bool is_partial) {
    const std::uintmax_t size = std::filesystem::file_size(path_);
    for (Head head;;) {
        check(std::fread(&head, sizeof(head), 1, file_.get()) == 1);
        if (head.label.output == last_record) return std::nullopt;
        check(head.bytes < size);
        if ((head.label.output == partial_record) == is_partial) return head;
        check(std::fseek(file_.get(), static_cast<long>(head.bytes), SEEK_CUR) == 0);
    }
}

std::optional<PieceLabel> PartFile::read_piece(std::span<std::byte>& room) {
    const std::optional<Head> head = seek(false);
    if (!head) return std::nullopt;
    check(head->bytes <= room.size() &&
          std::fread(room.data(), 1, head->bytes, file_.get()) == head->bytes);
    room = room.subspan(head->bytes);
    return head->label;
}

std::optional<Packet> PartFile::read_partial() {
    const std::optional<Head> head = seek(true);
    if (!head) return std::nullopt;
    std::string bytes(head->bytes, 0);
    check(std::fread(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
    return Packet(std::move(bytes));
}

bool PartFile::is_whole(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    file.seekg(-std::streamoff{sizeof(Head)}, std::ios::end);
    std::streamoff left = file.tellg();
    Head last;
    file.read(reinterpret_cast<char*>(&last), sizeof(last)).seekg(0);
    std::uint32_t checksum = 0;
    for (std::vector<char> chunk(1 << 20); file && left > 0; left -= file.gcount()) {
        file.read(chunk.data(), std::min<std::streamoff>(left, std::ssize(chunk)));
        checksum = checksum_with(checksum, std::as_bytes(std::span(chunk).first(file.gcount())));
    }
    return file && last.label.output == last_record && last.bytes == checksum;
}

}  // namespace terracast
