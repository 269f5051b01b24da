// The rasters that a rule reads, on the grid of the first.
#pragma once

#include "engine/geodesy/globe.hpp"
#include "engine/io/input_grid.hpp"
#include "engine/io/raster/read/padding.hpp"
#include "engine/tools/rules/language/compile.hpp"
#include "engine/tools/rules/options.hpp"
#include "kernels/rules/plane.hpp"

namespace terracast::rules {

class RuleInputs {
public:
    RuleInputs(const RuleOptions& options, const io::InputContext& context);

    const io::InputGrid& inputs() const { return inputs_; }
    const Georeference& grid() const { return inputs_.grid(); }

    /// The grid that the rule runs on, which differs only if it is hexagonal.
    const Georeference& lattice() const { return lattice_; }

    /// True if the last column lies beside the first on the globe.
    bool circles_the_globe() const { return period_of(grid()) == grid().cols; }

    /// Says which raster has which name.
    std::string legend() const;

    Setting setting(bool is_volume) const;

    /// Checks what the compiled rule reads, and warns of any input that it leaves out.
    void prepare(const Givens& givens);

    /// Returns the rule's planes, with `window` filled and nodata around it. Those that are not
    /// given are null. Hexagons take only the whole lattice. Not thread-safe.
    std::vector<kernels::rules::Plane> read(const CompiledRule& compiled,
                                            const kernels::rules::PlaneShape& shape, Window window,
                                            io::Edges edges, Progress& progress);

private:
    void check_alignment(io::ValueReader& reader) const;
    void warn_of_feet() const;

    const RuleOptions* options_;
    std::vector<io::ValueReader> readers_;
    std::vector<int> bands_;  ///< How many each has, without the alpha of a grey picture.
    io::InputGrid inputs_;
    Georeference lattice_;
    std::optional<Globe> globe_;
};

}  // namespace terracast::rules
