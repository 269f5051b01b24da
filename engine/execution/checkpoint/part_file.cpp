#include "engine/execution/checkpoint/part_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <bit>
#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>
#include <system_error>
#include <vector>
#include "engine/system/system.hpp"

namespace terracast {

namespace {

static_assert(std::endian::native == std::endian::little && std::numeric_limits<double>::is_iec559,
              "Numbers are stored as they lie in memory.");

/// The names of the alternatives of Numbers, in their order.
constexpr std::array type_names{"int32", "uint32", "int64", "uint64", "float32", "float64"};

/// Returns a view of `count` numbers of the type called `name`, or nothing for an unknown name.
template <std::size_t index = 0>
std::optional<Numbers> view_of(std::string_view name, const void* data, std::size_t count) {
    if constexpr (index == type_names.size()) {
        return std::nullopt;
    } else {
        using Pointer = std::variant_alternative_t<index, Numbers>::pointer;
        if (name != type_names[index]) return view_of<index + 1>(name, data, count);
        return std::span(static_cast<Pointer>(data), count);
    }
}

std::span<const std::byte> bytes_of(Numbers numbers) {
    return std::visit([](auto list) { return std::as_bytes(list); }, numbers);
}

std::string last_line(std::uint32_t checksum) {
    return fmt::format("{{\"crc32\":\"{:08x}\"}}\n", checksum);
}

std::uint32_t checksum_with(std::uint32_t before, std::span<const std::byte> bytes) {
    return bytes.empty()
               ? before
               : crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace

struct PartFile::Header {
    struct Array {
        std::string name;
        std::string type;
        std::size_t count = 0;
        std::size_t bytes = 0;
    };

    PieceLabel label;
    std::vector<Array> arrays;
};

std::optional<std::uint32_t> checksum_of(const std::filesystem::path& path, std::int64_t size) {
    std::ifstream file(path, std::ios::binary);
    std::uint32_t checksum = 0;
    for (std::vector<char> chunk(1 << 20); file && size > 0; size -= file.gcount()) {
        file.read(chunk.data(), std::min<std::int64_t>(size, std::ssize(chunk)));
        checksum = checksum_with(checksum, std::as_bytes(std::span(chunk).first(file.gcount())));
    }
    return file ? std::optional(checksum) : std::nullopt;
}

PartFile::PartFile(std::filesystem::path path, const char* mode)
    : path_(std::move(path)), file_(open_stream(path_, mode), std::fclose) {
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
    check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

void PartFile::write(const std::optional<PieceLabel>& label, const PartialResult& arrays) {
    nlohmann::json header{{"arrays", nlohmann::json::array()}};
    if (label) header.update({{"output", label->output}, {"band", label->band}});
    for (const auto& [name, array] : arrays.arrays()) {
        header["arrays"].push_back({{"name", name},
                                    {"type", type_names.at(array.numbers.index())},
                                    {"count", std::visit(std::ranges::size, array.numbers)}});
    }
    const std::string line = header.dump() + "\n";
    append(std::as_bytes(std::span(line)));
    for (const auto& [name, array] : arrays.arrays()) append(bytes_of(array.numbers));
}

void PartFile::write(PieceLabel label, Numbers cells) {
    PartialResult piece;
    piece.add("cells", PartialResult::Array{cells});
    write(label, piece);
}

void PartFile::write(const PartialResult& partial) { write(std::nullopt, partial); }

void PartFile::seal() {
    check(std::fputs(last_line(checksum_).c_str(), file_.get()) >= 0 &&
          std::fflush(file_.get()) == 0);
    if (!sync_to_disk(file_.get())) {
        throw std::system_error(errno, std::generic_category(), path_.string());
    }
}

void PartFile::read(std::span<std::byte> bytes) {
    check(bytes.empty() || std::fread(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

std::optional<PartFile::Header> PartFile::next_header(bool of_piece) try {
    const std::uintmax_t size = std::filesystem::file_size(path_);
    for (;;) {
        std::string line;
        for (int next = 0; (next = std::fgetc(file_.get())) != '\n';
             line += static_cast<char>(next)) {
            check(next != EOF);
        }
        const auto json = nlohmann::json::parse(line);
        if (json.contains("crc32")) return std::nullopt;
        Header header{{json.value("output", 0), json.value("band", 0)}};
        std::size_t bytes = 0;
        for (const nlohmann::json& each : json.at("arrays")) {
            Header::Array array{each.at("name"), each.at("type"), each.at("count")};
            check(array.count < size);
            const double sample = 0;  // Large enough for any type.
            const std::optional<Numbers> one = view_of(array.type, &sample, 1);
            check(one.has_value());
            bytes += array.bytes = array.count * bytes_of(one.value_or(Numbers{})).size();
            header.arrays.push_back(std::move(array));
        }
        if (json.contains("output") == of_piece) return header;
        check(std::fseek(file_.get(), static_cast<long>(bytes), SEEK_CUR) == 0);
    }
} catch (const nlohmann::json::exception&) {
    check(false);
    return std::nullopt;
}

std::optional<PieceLabel> PartFile::read_piece(std::span<std::byte>& room) {
    const std::optional<Header> header = next_header(true);
    if (!header) return std::nullopt;
    check(header->arrays.size() == 1 && header->arrays.front().bytes <= room.size());
    read(room.first(header->arrays.front().bytes));
    room = room.subspan(header->arrays.front().bytes);
    return header->label;
}

std::optional<PartialResult> PartFile::read_partial() {
    const std::optional<Header> header = next_header(false);
    if (!header) return std::nullopt;
    PartialResult partial;
    for (const auto& [name, type, count, bytes] : header->arrays) {
        const std::shared_ptr<void> storage = allocate_cells(bytes);
        read({static_cast<std::byte*>(storage.get()), bytes});
        partial.add(name, PartialResult::Array{
                              view_of(type, storage.get(), count).value_or(Numbers{}), storage});
    }
    return partial;
}

bool PartFile::is_whole(const std::filesystem::path& path) {
    std::string stored = last_line(0);
    std::ifstream file(path, std::ios::binary);
    const std::int64_t size = file.seekg(-std::ssize(stored), std::ios::end).tellg();
    if (!file.read(stored.data(), std::ssize(stored))) return false;
    const std::optional<std::uint32_t> checksum = checksum_of(path, size);
    return checksum && stored == last_line(*checksum);
}

}  // namespace terracast
