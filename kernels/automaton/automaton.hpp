// Runs a model, or a batch of its runs on one grid, on either back end. The cost of a step follows
// the cells that change. Results do not depend on the batch or the number of threads.
#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "kernels/automaton/step_cuda.hpp"
#include "kernels/automaton/waking.hpp"
#include "kernels/core/mirror.hpp"

namespace terracast::kernels {

template <class Model>
class Strips;

template <class Model>
class Automaton {
public:
    /// Allocates the state for up to `most_runs` runs at once.
    Automaton(int cols, int rows, int most_runs, Device device)
        : device_(device), lattice_(shape_of(cols, rows, device)) {
        const auto runs = static_cast<std::size_t>(most_runs);
        lattice_.list_size = most_runs * lattice_.tiles.size();
        lattice_.values = allocate<double>(runs * lattice_.planes * lattice_.plane_size());
        lattice_.woken_for = allocate<int>(lattice_.list_size);
        lattice_.lists = allocate<TileOfRun>(2 * lattice_.list_size);
        lattice_.counts = allocate<int>(counts_per_run * runs);
        lattice_.last_change = allocate<int>(runs);
    }

    static std::size_t bytes_per_run(int cols, int rows, Device device) {
        const Lattice shape = shape_of(cols, rows, device);
        return sizeof(double) * shape.planes * shape.plane_size() +
               (sizeof(int) + 2 * sizeof(TileOfRun)) * shape.tiles.size();
    }

    /// Starts a new batch at step 0. The grids in the models must be on the device.
    void start(std::span<const Model> runs, Progress& progress) {
        runs_.assign(runs.begin(), runs.end());
        runs_on_device_ = {device_, std::span<const Model>(runs_)};
        last_change_.assign(runs.size(), 0);
        clear_on(device_, lattice_.woken_for, sizeof(int) * lattice_.tiles.size() * runs.size());
        clear_on(device_, lattice_.counts, sizeof(int) * counts_per_run * runs.size());
        clear_on(device_, lattice_.last_change, sizeof(int) * runs.size());
        take({0, 0}, progress);
    }

    /// Advances to `step`, stopping early if every run is at rest. Progress counts the steps of
    /// each run, taken or not.
    void advance_to(int step, Progress& progress) {
        constexpr int steps_between_looks = 128;
        while (step_ < step) {
            const int before = step_;
            if (std::ranges::max(last_change_) < step_ && lattice_.watched == lattice_.tiles) {
                step_ = step;
            } else {
                take({step_ + 1, std::min(step, step_ + steps_between_looks)}, progress);
            }
            progress.advance(std::ssize(runs_) * (step_ - before));
        }
    }

    /// The first step in which nothing changed, if there has been one.
    std::optional<int> rest_of(int run) const {
        return last_change_[run] < step_ ? std::optional(last_change_[run] + 1) : std::nullopt;
    }

    /// Returns the window of the cells that the run has ever woken. Cells outside it are as
    /// Start left them.
    Window woken_cells(int run) const {
        return woken_within(lattice_, device_, run, lattice_.cells);
    }

    /// Copies a window of a lasting (not transient) substate to the host.
    Grid<double> values(int run, int substate, Window window) const {
        // A run at rest has both its buffers alike.
        return plane(run, plane_of<Model>(substate, step_), window);
    }

    /// Reduces a substate over a window, row by row, so that every back end gives the same bits.
    template <class Combine = std::plus<>>
    double reduce(int run, int substate, Window window, double initial = 0,
                  Combine combine = {}) const {
        const Grid<double> cells = values(run, substate, window);
        return std::accumulate(cells.view().cells().begin(), cells.view().cells().end(), initial,
                               combine);
    }

private:
    friend class Strips<Model>;

    static constexpr std::size_t counts_per_run = 3;

    /// Returns the lattice's layout. On a GPU it has no planes for transient substates, which are
    /// computed around each tile and not stored.
    static Lattice shape_of(int cols, int rows, Device device) {
        return Lattice::shaped({0, 0, cols, rows}, reach_of<Model>,
                               lasting_planes<Model> + (device.gpu ? 0 : Model::transient));
    }

    template <class T>
    T* allocate(std::size_t count) {
        return static_cast<T*>(
            storage_.emplace_back(allocate_on(device_, sizeof(T) * count)).get());
    }

    double* corner_of(int run, int plane, Window window) const {
        return lattice_.at(run, {window.col, window.row}) + plane * lattice_.plane_size();
    }

    Grid<double> plane(int run, int index, Window window) const {
        Grid<double> cells(window.cols, window.rows);
        copy_from(device_, corner_of(run, index, window), lattice_.stride(), cells.view());
        return cells;
    }

    // set_plane() and jump_to() are for a batch of one run. The caller must wake the tiles
    // that they change.

    void set_plane(int index, Window window, GridView<const double> cells) {
        copy_to(device_, corner_of(0, index, window), lattice_.stride(), cells);
    }

    void jump_to(int step, int last_change) {
        step_ = step;
        last_change_ = {last_change};
        copy_to(device_, lattice_.last_change, 1, GridView{&last_change, 1, 1});
        clear_on(device_, lattice_.counts, sizeof(int) * counts_per_run);
    }

    void take(Steps steps, Progress& progress) {
        const std::span<const Model> runs = runs_on_device_.view().cells();
        const int count = static_cast<int>(runs.size());
        if (device_.gpu) {
            step_on_cuda(Model::kernels, lattice_, runs.data(), count, steps, progress);
        } else {
            step_on_cpu(lattice_, runs, steps, progress);
        }
        step_ = steps.last;
        copy_from(device_, lattice_.last_change, count,
                  GridView<int>{last_change_.data(), count, 1});
    }

    Device device_;
    Lattice lattice_;
    std::vector<std::shared_ptr<void>> storage_;
    std::vector<Model> runs_;
    Mirror<const Model> runs_on_device_{{}, GridView<const Model>{}};
    std::vector<int> last_change_;
    int step_ = 0;
};

}  // namespace terracast::kernels
