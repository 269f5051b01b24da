// A run's outputs: checked before the work, then written all or none.
#pragma once

#include <list>
#include <optional>
#include <variant>
#include <vector>

#include "engine/catalogue/common_options.hpp"
#include "engine/catalogue/tool.hpp"
#include "engine/io/files/overwrite.hpp"
#include "engine/io/raster/write/raster_sink.hpp"
#include "engine/io/report/page.hpp"
#include "engine/io/report/plot.hpp"

namespace terracast {

/// The content of one output, which a tool hands over when it finishes.
struct Result {
    const Destination& output;
    std::variant<io::PartialRaster, Table, Features, Plot, Page, std::string> content;
};

class Outputs {
public:
    /// Throws an InputError for any output that cannot be written or would harm `input_files`.
    Outputs(const Declaration& tool, const RunOptions& options,
            std::vector<std::string> input_files, int threads);

    /// Begins a raster that the tool fills as it works, in place of a Result. Null if not wanted.
    /// With no labels, it has one band.
    io::RasterSink* begin(const RasterOutput& output, const Georeference& grid,
                          std::vector<io::BandLabel> labels, const io::CellFormat& format,
                          const std::optional<Caveat>& caveat);

    void add_metadata(const io::Metadata& items) {
        metadata_.insert(metadata_.end(), items.begin(), items.end());
    }

    /// Seconds spent so far on writing the rasters from begin().
    double seconds() const;

    /// Writes the results that were asked for, and lists them in the summary.
    void deliver(const std::vector<Result>& results, Progress& progress, const Warn& warn,
                 Summary& summary);

private:
    struct Wanted {
        const Parameter* parameter = nullptr;
        io::OutputFile place;                    ///< Has no path for an in-memory output.
        std::optional<io::RasterWriter> writer;  ///< For a raster in a file.
        std::optional<io::StagedFile> file;
        std::optional<io::StagedFile> style;
        std::optional<io::RasterSink> sink;
        std::string layer;  ///< The name of its layer, once it is written.

        const Destination& destination() const { return *parameter->value.output; }
        const io::StagedFile& staged();
    };

    void check_distinct(const Wanted& wanted) const;
    bool has_style_of_its_own(const Wanted& wanted, const Warn& warn) const;
    void deliver(Wanted& wanted, const Result* result, Progress& progress, const Warn& warn,
                 Summary& summary);
    void commit(Summary& summary) const;

    const Declaration* tool_;
    io::WriteRules rules_;
    std::list<Wanted> wanted_;
    io::Metadata metadata_;
};

}  // namespace terracast
