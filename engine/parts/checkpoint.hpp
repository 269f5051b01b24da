// The finished parts of a run, in a folder. docs/scaling.md has the format.
#pragma once

#include <functional>
#include <map>
#include <variant>

#include "engine/parts/part_file.hpp"
#include "kernels/common/progress.hpp"

namespace terracast {

inline constexpr int checkpoint_version = 2;

/// All that a run's results depend on, by the names that a message would give it.
using Fingerprint = std::map<std::string, std::string>;

using PieceCells = std::variant<GridView<const float>, GridView<const double>>;

class Checkpoint {
public:
    explicit Checkpoint(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// The tiles of the run that it holds, if it holds one. Another run's is an InputError.
    std::optional<Tiling> tiles_of(const Fingerprint& run, Window results) const;

    /// Keeps other runs out of the folder, if there is one, until this one ends. One that is in it
    /// is an InputError.
    void claim();

    /// Makes the folder and claims it, or empties it.
    void begin(const Fingerprint& run, Tiling tiles);

    bool has(int part) const { return PartFile::is_whole(path_of(part)); }
    PartFile open(int part) const { return {path_of(part), "rb"}; }

    /// `fill` writes the records. The part counts only once all are on the disk.
    void keep(int part, const std::function<void(PartFile&)>& fill) const;

    /// Hands all pieces to `take`, with thin parts stacked up to whole blocks.
    void assemble(Tiling tiles, Progress& progress,
                  const std::function<void(PieceLabel, Window, PieceCells)>& take) const;

    /// If it is claimed: only its own files, and the folder if that empties it.
    void remove() const noexcept;

    const std::filesystem::path& folder() const { return folder_; }

private:
    std::filesystem::path path_of(int part) const;
    void empty() const noexcept;

    std::filesystem::path folder_;
    std::shared_ptr<std::FILE> claim_;  ///< The folder, held open and locked.
};

}  // namespace terracast
