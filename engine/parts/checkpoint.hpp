// The finished parts of a run, in a folder. docs/scaling.md has the format.
#pragma once

#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/parts/team.hpp"

namespace terracast {

inline constexpr int checkpoint_version = 1;

/// All that a run's results depend on, by the names that a message would give it.
using Fingerprint = std::map<std::string, std::string>;

/// Which band of which output some cells belong to.
struct PieceLabel {
    std::int32_t output = 0;  ///< Counted among those that were begun.
    std::int32_t band = 0;
};

/// A part's pieces, in the order that they were computed.
class PartFile {
public:
    PartFile(std::filesystem::path path, const char* mode);

    void write(PieceLabel label, GridView<const float> cells);

    /// Ends it, and waits until it is on the disk.
    void seal();

    /// Nothing after the last.
    std::optional<PieceLabel> read(GridView<float> cells);

    /// Whether it was sealed, and has not been cut off since.
    static bool is_whole(const std::filesystem::path& path);

private:
    void check(bool done) const;

    std::filesystem::path path_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

class Checkpoint {
public:
    explicit Checkpoint(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// The tiles of the run that it holds, if it holds one. Another run's is an InputError.
    std::optional<Tiling> tiles_of(const Fingerprint& run, Window results) const;

    void begin(const Fingerprint& run, Tiling tiles) const;

    bool has(const Part& part) const { return PartFile::is_whole(path_of(part.number)); }

    /// `fill` writes the pieces. The part counts only once all are on the disk.
    void keep(const Part& part, const std::function<void(PartFile&)>& fill) const;

    /// Hands all pieces to `take`, with thin parts stacked up to whole blocks. Each cell of the
    /// results is a unit of progress.
    void assemble(Tiling tiles, Progress& progress,
                  const std::function<void(PieceLabel, Window, GridView<const float>)>& take) const;

    /// Only its own files, and the folder if that empties it.
    void remove() const noexcept;

    const std::filesystem::path& folder() const { return folder_; }

private:
    std::filesystem::path path_of(int part) const;

    std::filesystem::path folder_;
};

}  // namespace terracast
