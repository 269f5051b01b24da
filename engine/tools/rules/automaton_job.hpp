// A run of an automaton: on the whole grid, or tile by tile if that does not fit in memory. A tile
// takes all its steps at once, in a halo as wide as anything can travel in them.
#pragma once

#include "engine/execution/run.hpp"
#include "engine/tools/rules/automaton.hpp"
#include "engine/tools/rules/rule_inputs.hpp"
#include "engine/tools/rules/storage.hpp"
#include "kernels/rules/ensemble.hpp"

namespace terracast {

struct Plan;

namespace rules {

class AutomatonJob {
public:
    /// Opens the inputs, and compiles the rule.
    AutomatonJob(Run& run, const AutomatonOptions& options);

    /// Runs in one piece if that fits, and otherwise by tiles if the rule allows.
    Summary run();

private:
    using PutBand = std::function<void(const RasterOutput&, int band, GridView<const double>)>;

    Summary run_whole();
    Summary run_in_tiles(Cell halo);

    int frames() const;
    int layers() const { return setting_.layers.value_or(1); }
    std::int64_t bands() const { return std::ssize(compiled_.names) * layers(); }
    kernels::rules::Wrap wrap() const;

    /// The halo that a tile needs, or nothing if the job cannot go by tiles.
    std::optional<Cell> tile_halo() const;
    std::size_t bytes_for(Window cells) const;
    Plan plan() const;
    void begin_rasters();

    /// Cuts or resamples `values`, which cover `held` of the lattice, to `tile` of the raster.
    void put(const RasterOutput& output, int band, const Grid<double>& values, Window held,
             Window tile, Misfits& misfits, const PutBand& to) const;
    void put_states(kernels::rules::Ensemble& ensemble, Window held, Window tile, Misfits& misfits,
                    const PutBand& to) const;
    Table table_of(std::span<const double> history) const;
    Results results(const Misfits& misfits, int rest_step);

    Run* run_;
    const AutomatonOptions* options_;
    RuleInputs inputs_;
    Setting setting_;
    CompiledRule compiled_;
    kernels::rules::KernelCache kernels_;
    kernels::rules::Ensemble::Settings ensemble_;
    std::map<const RasterOutput*, io::RasterSink*> sinks_;
};

}  // namespace rules
}  // namespace terracast
