// The planes of an automaton, and when each patch of them last changed.
//
// Under MPI every rank holds all rows, but keeps only its own and those around them up to date.
// Every rank makes the same calls in the same order.
#pragma once

#include "kernels/rules/interpreter.hpp"
#include "kernels/rules/rule.hpp"
#include "kernels/rules/shares.hpp"

namespace terracast::kernels::rules {

/// What lies beyond the lattice's sides, if not nodata.
enum class Wrap : std::uint8_t { none, cols, all };

struct Domain {
    Window raster;
    Window cells;  ///< The whole raster, or a tile with a halo that is wide enough for all steps.
    int layers = 1;
    Wrap wrap = Wrap::none;

    PlaneShape shape_for(const Rule& rule) const { return {cells, layers, rule.reach()}; }
};

class Lattice {
public:
    Lattice(const Rule& rule, const Domain& domain, Shares shares);

    const PlaneShape& shape() const { return shape_; }
    const Shares& shares() const { return shares_; }
    Tiling patches() const { return {shape_.cells, block_cells, patch_rows}; }

    /// This rank's patches.
    Span own_patches() const;

    Plane& plane(int index) { return planes_[index]; }

    /// Where a process writes a plane. A state has a second buffer, so that its neighbours see its
    /// old values, and flip() then swaps the two. Both are equal in a patch that sleeps.
    Plane& next(int index) { return spares_[index] ? spares_[index] : planes_[index]; }
    void flip(std::span<const int> planes);

    /// Time counts processes.
    void note_change(int patch, std::int64_t time) {
        changes_.view().data[patch] = static_cast<double>(time);
    }
    bool has_changed_near(int patch, std::int64_t since) const;

    /// Renews the halos of `planes`, from other ranks and around the torus.
    void share(std::span<const int> planes, Progress& progress);

    /// After all of `planes` were replaced: makes each state's buffers equal, wakes every patch,
    /// and renews the halos.
    void restart(std::span<const int> planes, std::int64_t time, Progress& progress);

    /// Passes rows of `planes` to the ranks that own them in `shares`. Call restart() next.
    void move_to(const Shares& shares, std::span<const int> planes, Progress& progress);

    /// Returns a layer of a plane on rank 0, and an empty grid on the others.
    Grid<double> gather(int plane, int layer, Progress& progress);

    /// Replaces a layer of a plane with rank 0's `values`. Call restart() next.
    void scatter(int plane, int layer, GridView<const double> values, Progress& progress);

private:
    /// Sends rows if this rank is `from`, and receives them if it is `to`.
    void pass(int from, int to, Span rows, int plane, int layer, Progress& progress);

    PlaneShape shape_;
    Wrap wrap_;
    Shares shares_;
    std::vector<Plane> planes_;
    std::vector<Plane> spares_;
    Grid<double> changes_;  ///< Doubles, which ranks can send.
};

}  // namespace terracast::kernels::rules
