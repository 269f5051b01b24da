// What a tool declares before its work, and the steps that it gives for a job that can be split.
#pragma once

#include "engine/execution/checkpoint.hpp"
#include "engine/execution/device_choice.hpp"
#include "engine/execution/tiles.hpp"
#include "engine/io/raster/raster.hpp"
#include "kernels/core/span.hpp"

namespace terracast {

/// What a tool will touch, as it knows once it has read the headers.
struct Plan {
    std::vector<std::string> input_files;
    Window reach;  ///< The cells that it must hold to compute its results.
    Window results;
    std::int64_t bands = 1;
    std::size_t returned_bytes = 0;  ///< On the host alone, as for results in memory.
    Workload work;
    std::string to_shrink;  ///< How a user can make the job smaller.

    // One of these says how it can be split.

    FootprintOf footprint;  ///< Into tiles of the results, for Run::compute_in_parts().
    int items = 0;          ///< Into batches of these, for Run::compute_in_batches().
    int steps = 0;          ///< Of an automaton, for Run::compute_in_strips().
};

/// Takes a part's results.
struct TileSink {
    /// A tile's band. Every tile puts them in the same order, and one that is not wanted may be
    /// left out.
    void operator()(const RasterOutput& output, int band, GridView<const float> cells) const {
        piece(output, band, cells);
    }
    void operator()(const RasterOutput& output, int band, GridView<const double> cells) const {
        piece(output, band, cells);
    }

    std::function<void(const RasterOutput&, int, PieceCells)> piece;

    /// Anything else, for the tool's MergePartial.
    std::function<void(Packet)> add_partial;
};

/// Gets each note once, in the order of the parts, in the process that writes the outputs.
using MergePartial = std::function<void(Packet&)>;

using PartStep = std::function<void(Device, Progress&, const TileSink&)>;
using BatchStep = std::function<void(Span items, Device, Progress&, const TileSink&)>;

/// Reads what a tile of the results needs. It may run on another thread, during the step before.
using PartReader = std::function<PartStep(Window tile, Progress&)>;

}  // namespace terracast
