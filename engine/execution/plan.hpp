// The plan that a tool declares before its work, and its callbacks for a job that can be split.
#pragma once

#include "engine/execution/checkpoint.hpp"
#include "engine/execution/device_choice.hpp"
#include "engine/execution/tiles.hpp"
#include "engine/io/raster/raster.hpp"
#include "kernels/core/span.hpp"

namespace terracast {

/// A job's inputs, size and cost, as the tool knows them after reading the files' headers.
struct Plan {
    std::vector<std::string> input_files;
    Window reach;  ///< The cells that the tool must hold to compute its results.
    Window results;
    std::int64_t bands = 1;
    /// Extra RAM with no copy on the GPU, as for in-memory results.
    std::size_t returned_bytes = 0;
    Workload work;
    std::string to_shrink;  ///< How a user can make the job smaller.

    // At most one of the next three is set, to say how the job can be split.

    FootprintOf footprint;  ///< Splits the results into tiles, for Run::compute_in_parts().
    int items = 0;          ///< Items to split into batches, for Run::compute_in_batches().
    int steps = 0;          ///< An automaton's steps, for Run::compute_in_strips().
};

/// Receives the results of one tile or batch.
struct TileSink {
    /// Writes one band of a tile. Every tile must write its bands in the same order, and may skip
    /// outputs that were not requested.
    void operator()(const RasterOutput& output, int band, GridView<const float> cells) const {
        piece(output, band, cells);
    }
    void operator()(const RasterOutput& output, int band, GridView<const double> cells) const {
        piece(output, band, cells);
    }

    std::function<void(const RasterOutput&, int, PieceCells)> piece;

    /// Passes any result that is not a raster band to the tool's MergePartial.
    std::function<void(Packet)> add_partial;
};

/// Merges a partial result. Called once for each, in the order of the parts, on the root rank.
using MergePartial = std::function<void(Packet&)>;

using PartStep = std::function<void(Device, Progress&, const TileSink&)>;
using BatchStep = std::function<void(Span items, Device, Progress&, const TileSink&)>;

/// Reads a tile's inputs and returns the step that computes it. May run on another thread while the
/// previous tile is computed.
using PartReader = std::function<PartStep(Window tile, Progress&)>;

}  // namespace terracast
