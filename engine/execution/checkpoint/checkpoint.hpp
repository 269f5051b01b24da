// The finished parts of a run, in a folder. docs/scaling.md has the format.
#pragma once

#include <functional>
#include <map>
#include <variant>

#include "engine/errors.hpp"
#include "engine/execution/checkpoint/part_file.hpp"
#include "engine/system/folder_lock.hpp"
#include "kernels/core/progress.hpp"

namespace terracast {

inline constexpr int checkpoint_version = 3;

/// Everything that a run's results depend on, keyed by the names that error messages use.
using Fingerprint = std::map<std::string, std::string>;

using PieceCells = std::variant<GridView<const float>, GridView<const double>>;

class Checkpoint {
public:
    explicit Checkpoint(std::filesystem::path folder) : folder_(std::move(folder)) {}

    struct Manifest {
        int version = checkpoint_version;
        Tiling parts;
        Fingerprint run;
        std::filesystem::file_time_type written;
    };

    /// Reads the manifest, whose parts cover `whole`. Throws an InputError if it is damaged, or in
    /// a format that this release cannot read.
    Manifest read_manifest(Window whole) const;
    void write_manifest(const Fingerprint& run, Tiling parts) const;

    /// Throws an InputError that names the difference, unless both are the same run.
    void check_same_run(const Fingerprint& stored, const Fingerprint& now) const;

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
    std::filesystem::path path_of(int part) const;

private:
    InputError refusal(const std::string& why) const;
    void empty() const noexcept;

    std::filesystem::path folder_;
    FolderLock claim_;
};

}  // namespace terracast
