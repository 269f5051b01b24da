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

/// Everything that a run's results depend on, keyed by the names that error messages use.
using Fingerprint = std::map<std::string, std::string>;

using PieceCells = std::variant<GridView<const float>, GridView<const double>>;

class Checkpoint {
public:
    explicit Checkpoint(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Updates a stored fingerprint to this release, given the time when it was written. Returns
    /// false if the stored parts must be discarded.
    using Migration = std::function<bool(Fingerprint&, std::filesystem::file_time_type)>;

    /// Returns the tiling of the stored run, or nothing if there is none to resume. Throws an
    /// InputError if the checkpoint belongs to a different run.
    std::optional<Tiling> tiles_of(const Fingerprint& run, Window results,
                                   const Migration& migrate) const;

    /// Locks the folder, if it exists, until this run ends. Throws an InputError if another run
    /// holds the lock.
    void claim();

    /// Starts a new checkpoint: creates or empties the folder, locks it and writes the manifest.
    void begin(const Fingerprint& run, Tiling tiles);

    bool is_begun() const;
    bool has(int part) const { return PartFile::is_whole(path_of(part)); }
    PartFile open(int part) const { return {path_of(part), "rb"}; }

    /// Saves a part, whose records `fill` writes. The part counts as finished only once all of them
    /// are on disk.
    void keep(int part, const std::function<void(PartFile&)>& fill) const;

    /// Passes every saved raster piece to `take`, with thin tiles stacked into whole blocks.
    void assemble(Tiling tiles, Progress& progress,
                  const std::function<void(PieceLabel, Window, PieceCells)>& take) const;

    /// Deletes the checkpoint's own files, and the folder if it is then empty. Does nothing unless
    /// this run has claimed it.
    void remove() noexcept;

    const std::filesystem::path& folder() const { return folder_; }

private:
    std::filesystem::path path_of(int part) const;
    void empty() const noexcept;

    std::filesystem::path folder_;
    FolderLock claim_;
};

}  // namespace terracast
