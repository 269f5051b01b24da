// The planes of an automaton, and when each patch of them last changed.
//
// Under MPI every rank holds all rows, but keeps only its own and those around them up to date.
// Every rank makes the same calls in the same order.
#pragma once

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
    /// `givens` has an entry for each of the rule's planes. Those that are given are on the host,
    /// with nodata in their halo, and the rest are null.
    Lattice(const Rule& rule, const Domain& domain, Shares shares, std::span<const Plane> givens,
            Device device);

    Device device() const { return device_; }
    const PlaneShape& shape() const { return shape_; }
    const Shares& shares() const { return shares_; }
    Tiling patches() const { return {shape_.cells, patch_cols, patch_rows}; }

    /// This rank's patches.
    Span own_patches() const;

    std::span<const Plane> planes() const { return planes_; }
    const Plane& plane(int index) const { return planes_[index]; }

    /// Where a process writes a plane. A state has a second buffer, so that its neighbours see its
    /// old values, and flip() then swaps the two. Both are equal in a patch that sleeps.
    const Plane& next(int index) const { return spares_[index] ? spares_[index] : planes_[index]; }
    void flip(std::span<const int> planes);

    /// When each patch last changed, on the device. Time counts processes.
    GridView<double> changes() const { return changes_; }

    // These two are for the CPU.
    void note_change(int patch, std::int64_t time) const {
        changes_.data[patch] = static_cast<double>(time);
    }
    bool has_changed_near(int patch, std::int64_t since) const;

    /// The most columns and rows of patches that a change can cross.
    Cell patches_in_reach() const;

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
    /// Sends cells on the device if this rank is `from`, and receives them if it is `to`.
    void pass(int from, int to, GridView<double> cells, Progress& progress);
    void pass(int from, int to, Span rows, int plane, int layer, Progress& progress);

    PlaneShape shape_;
    Wrap wrap_;
    Device device_;
    Shares shares_;
    std::vector<Plane> planes_;
    std::vector<Plane> spares_;
    std::shared_ptr<void> storage_of_changes_;
    GridView<double> changes_;  ///< Doubles, which ranks can send.
};

}  // namespace terracast::kernels::rules
