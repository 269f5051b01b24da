#include "engine/execution/checkpoint/checkpoint.hpp"

#include <fstream>
#include <nlohmann/json.hpp>
#include <system_error>
#include <utility>

#include "engine/errors.hpp"
#include "engine/execution/executors/tiles.hpp"
#include "engine/json_text.hpp"

namespace terracast {

namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr const char* manifest_name = "run.json";
constexpr std::string_view part_prefix = "part-";

std::string value_in(const Fingerprint& run, const std::string& key) {
    return run.contains(key) ? fmt::format("'{:.200}'", run.at(key)) : "not given";
}

}  // namespace

fs::path Checkpoint::path_of(int part) const {
    return folder_ / fmt::format("{}{}", part_prefix, part);
}

bool Checkpoint::is_begun() const { return fs::exists(folder_ / manifest_name); }

InputError Checkpoint::refusal(const std::string& why) const {
    return InputError("The checkpoint '{}' {}. Run what made it, or delete it to start afresh.",
                      folder_.string(), why);
}

Checkpoint::Manifest Checkpoint::read_manifest(Window whole) const try {
    const Json json = Json::parse(std::ifstream(folder_ / manifest_name));
    const int version = json.at("format_version");
    if (version != checkpoint_version && version != 2) {
        throw refusal(fmt::format("has the format {}, and this release reads 2 and {}", version,
                                  checkpoint_version));
    }
    const Tiling parts{whole, json.at("part_cols"), json.at("part_rows")};
    if (!is_sound(parts)) throw refusal("is damaged");
    return {version, parts, json.at("run"), fs::last_write_time(folder_ / manifest_name)};
} catch (const Json::exception&) {
    throw refusal("is damaged");
}

void Checkpoint::write_manifest(const Fingerprint& run, Tiling parts) const {
    const Json json{{"format_version", checkpoint_version},
                    {"part_cols", parts.cols},
                    {"part_rows", parts.rows},
                    {"run", run}};
    const fs::path draft = folder_ / fmt::format("{}manifest", part_prefix);
    if (!(std::ofstream(draft) << json_text(json) << std::flush)) {
        throw std::runtime_error(fmt::format(
            "Writing the checkpoint '{}' failed, and the disk may be full.", folder_.string()));
    }
    fs::rename(draft, folder_ / manifest_name);
}

void Checkpoint::check_same_run(const Fingerprint& stored, const Fingerprint& now) const {
    // Both pass through JSON, which changes text that is not UTF-8.
    const Fingerprint before = Json::parse(json_text(Json(stored)));
    const Fingerprint after = Json::parse(json_text(Json(now)));
    for (const Fingerprint* const either : {&after, &before}) {
        for (const auto& [key, value] : *either) {
            if (after.contains(key) && before.contains(key) && after.at(key) == before.at(key)) {
                continue;
            }
            throw refusal(fmt::format("is from another run: {} was {}, and is now {}", key,
                                      value_in(before, key), value_in(after, key)));
        }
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
    write_manifest(run, tiles);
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
        if (entry->path().filename().string().starts_with(part_prefix)) fs::remove(*entry, ignored);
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
