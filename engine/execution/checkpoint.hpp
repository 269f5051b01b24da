// The finished parts of a run, in a folder. docs/scaling.md has the format.
#pragma once

#include <functional>
#include <map>
#include <variant>

#include "engine/execution/part_file.hpp"
#include "engine/folder_lock.hpp"
#include "kernels/core/progress.hpp"

namespace terracast {

inline constexpr int checkpoint_version = 2;

/// All that a run's results depend on, by the names that a message would give it.
using Fingerprint = std::map<std::string, std::string>;

using PieceCells = std::variant<GridView<const float>, GridView<const double>>;

class Checkpoint {
public:
    explicit Checkpoint(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Brings a stored fingerprint, with the time of its writing, up to date. False drops its
    /// parts.
    using Migration = std::function<bool(Fingerprint&, std::filesystem::file_time_type)>;

    /// The tiles of the run that it holds, if it holds one. Another run's is an InputError.
    std::optional<Tiling> tiles_of(const Fingerprint& run, Window results,
                                   const Migration& migrate) const;

    /// Keeps other runs out of the folder, if there is one, until this one ends. One that is in it
    /// is an InputError.
    void claim();

    /// Makes the folder and claims it, or empties it.
    void begin(const Fingerprint& run, Tiling tiles);

    bool is_begun() const;
    bool has(int part) const { return PartFile::is_whole(path_of(part)); }
    PartFile open(int part) const { return {path_of(part), "rb"}; }

    /// `fill` writes the records. The part counts only once all are on the disk.
    void keep(int part, const std::function<void(PartFile&)>& fill) const;

    /// Hands all pieces to `take`, with thin parts stacked up to whole blocks.
    void assemble(Tiling tiles, Progress& progress,
                  const std::function<void(PieceLabel, Window, PieceCells)>& take) const;

    /// If it is claimed: only its own files, and the folder if that empties it.
    void remove() noexcept;

    const std::filesystem::path& folder() const { return folder_; }

private:
    std::filesystem::path path_of(int part) const;
    void empty() const noexcept;

    std::filesystem::path folder_;
    FolderLock claim_;
};

}  // namespace terracast
