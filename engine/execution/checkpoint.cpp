#include "engine/execution/checkpoint.hpp"

#include <fstream>
#include <nlohmann/json.hpp>
#include <system_error>
#include <utility>

#include "engine/errors.hpp"
#include "engine/execution/tiles.hpp"

namespace terracast {

namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr const char* manifest_name = "run.json";
constexpr std::string_view part_prefix = "part-";

std::string value_in(const Fingerprint& run, const std::string& key) {
    return run.contains(key) ? fmt::format("'{:.200}'", run.at(key)) : "not given";
}

/// Serialises JSON, replacing invalid UTF-8, which a file name may contain.
std::string dumped(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

fs::path Checkpoint::path_of(int part) const {
    return folder_ / fmt::format("{}{}", part_prefix, part);
}

bool Checkpoint::is_begun() const { return fs::exists(folder_ / manifest_name); }

std::optional<Tiling> Checkpoint::tiles_of(const Fingerprint& run, Window results,
                                           const Migration& migrate) const {
    if (!is_begun()) return std::nullopt;
    const auto refusal = [&](const std::string& why) {
        return InputError("The checkpoint '{}' {}. Run what made it, or delete it to start afresh.",
                          folder_.string(), why);
    };
    try {
        const Json manifest = Json::parse(std::ifstream(folder_ / manifest_name));
        if (const int version = manifest.at("format_version"); version != checkpoint_version) {
            throw refusal(fmt::format("has the format {}, and this release reads {}", version,
                                      checkpoint_version));
        }
        Fingerprint stored = manifest.at("run");
        const bool are_parts_right = migrate(stored, fs::last_write_time(folder_ / manifest_name));
        const Fingerprint then = Json::parse(dumped(stored));
        const Fingerprint now = Json::parse(dumped(run));
        for (const Fingerprint* const either : {&now, &then}) {
            for (const auto& [key, value] : *either) {
                if (now.contains(key) && then.contains(key) && now.at(key) == then.at(key)) {
                    continue;
                }
                throw refusal(fmt::format("is from another run: {} was {}, and is now {}", key,
                                          value_in(then, key), value_in(now, key)));
            }
        }
        const Tiling tiles{results, manifest.at("part_cols"), manifest.at("part_rows")};
        if (!is_sound(tiles)) throw refusal("is damaged");
        return are_parts_right ? std::optional(tiles) : std::nullopt;
    } catch (const Json::exception&) {
        throw refusal("is damaged");
    }
}

void Checkpoint::claim() {
    if (!claim_) claim_ = FolderLock(folder_);
    if (claim_.state() != FolderLock::State::taken) return;
    throw InputError("Another run is using the checkpoint '{}'.", folder_.string());
}

void Checkpoint::begin(const Fingerprint& run, Tiling tiles) {
    std::error_code error;
    fs::create_directory(folder_, error);
    if (error) {
        throw InputError("The checkpoint '{}' cannot be made: {}.", folder_.string(),
                         error.message());
    }
    claim();
    empty();
    const fs::path draft = folder_ / fmt::format("{}manifest", part_prefix);
    if (!(std::ofstream(draft) << dumped({{"format_version", checkpoint_version},
                                          {"part_cols", tiles.cols},
                                          {"part_rows", tiles.rows},
                                          {"run", run}})
                               << std::flush)) {
        throw std::runtime_error(fmt::format(
            "Writing the checkpoint '{}' failed, and the disk may be full.", folder_.string()));
    }
    fs::rename(draft, folder_ / manifest_name);
}

void Checkpoint::keep(int part, const std::function<void(PartFile&)>& fill) const {
    const fs::path draft = path_of(part).concat(".draft");
    {
        PartFile file(draft, "wb");
        fill(file);
        file.seal();
    }
    fs::rename(draft, path_of(part));
}

void Checkpoint::assemble(Tiling tiles, Progress& progress,
                          const std::function<void(PieceLabel, Window, PieceCells)>& take) const {
    const Tiling stacks{tiles.whole, tiles.cols, std::max(tiles.rows, block_side)};
    const int parts_in_a_stack = stacks.rows / tiles.rows;
    for (int index = 0; index < stacks.size(); ++index) {
        const Window stack = stacks[index];
        const int first = index / stacks.per_row() * parts_in_a_stack * tiles.per_row() +
                          index % stacks.per_row();
        std::vector<PartFile> files;
        files.reserve(parts_in_a_stack);
        for (int part = 0; part < divide_up(stack.rows, tiles.rows); ++part) {
            files.push_back(open(first + part * tiles.per_row()));
        }

        Grid<double> cells(stack.cols, stack.rows);  // Float cells use only half of this buffer.
        for (;; progress.poll()) {
            std::span<std::byte> room = std::as_writable_bytes(cells.view().cells());
            std::optional<PieceLabel> label;
            for (PartFile& file : files) label = file.read_piece(room);
            if (!label) break;
            if (room.empty()) {
                take(*label, stack, std::as_const(cells).view());
            } else {
                take(*label, stack,
                     GridView{static_cast<const float*>(cells.storage().get()), stack.cols,
                              stack.rows});
            }
        }
    }
}

void Checkpoint::empty() const noexcept {
    std::error_code ignored;
    fs::remove(folder_ / manifest_name, ignored);
    for (fs::directory_iterator entry(folder_, ignored); entry != fs::directory_iterator();
         entry.increment(ignored)) {
        if (entry->path().filename().native().starts_with(part_prefix)) fs::remove(*entry, ignored);
    }
}

void Checkpoint::remove() noexcept {
    if (!claim_) return;
    empty();
    std::error_code ignored;
    fs::remove(folder_ / FolderLock::file_name, ignored);
    claim_ = {};
    fs::remove(folder_, ignored);
}

}  // namespace terracast
