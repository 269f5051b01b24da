// A run's outputs: checked before the work, then written all or none.
#pragma once

#include <optional>
#include <vector>

#include "engine/catalogue/common_options.hpp"
#include "engine/catalogue/tool.hpp"
#include "engine/io/raster_writer.hpp"
#include "engine/io/staged_file.hpp"

namespace terracast {

/// What a tool hands over for one of its outputs.
struct Result {
    const RasterOutput& output;
    io::PartialRaster raster;
};

class Outputs {
public:
    /// Refuses any that could not be written, or would harm `input_files`.
    Outputs(const Declaration& tool, const RunOptions& options,
            std::vector<std::string> input_files, int threads);

    /// Writes the results that were asked for, and lists them in the summary.
    void deliver(const std::vector<Result>& results, Progress& progress, const Warn& warn,
                 Summary& summary) const;

private:
    struct Wanted {
        const Parameter* parameter;
        std::optional<io::RasterWriter> writer;  ///< None for a result in memory.
    };

    const Declaration* tool_;
    io::WriteRules rules_;
    std::vector<Wanted> wanted_;
};

}  // namespace terracast
