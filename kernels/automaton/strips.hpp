// One run of any model, split among ranks by strips of rows. The result is bit-identical to a run
// in one piece.
//
// Every rank that has a strip makes the same calls in the same order. Windows are in the
// whole grid's coordinates.
#pragma once

#include <bit>
#include <numeric>

#include "kernels/automaton/automaton.hpp"
#include "kernels/automaton/strip_layout.hpp"
#include "kernels/core/communicator.hpp"
#include "kernels/core/cutting.hpp"
#include "kernels/core/saved_state.hpp"

namespace terracast::kernels {

/// This process's place among the strips of a grid.
struct StripAssignment {
    StripLayout layout;
    Communicator* communicator = nullptr;  ///< Null for a process that runs alone.

    /// Cuts `grid` into a strip for each rank, or fewer if they would be too thin.
    template <class Model>
    static StripAssignment of(Window grid, Communicator* communicator) {
        return {{grid, reach_of<Model>, communicator != nullptr ? communicator->size() : 1},
                communicator};
    }

    /// This rank's strip. Ranks beyond the last strip take no part, and plan as if they had that
    /// one.
    int index() const {
        return communicator != nullptr ? std::min(communicator->rank(), layout.count() - 1) : 0;
    }
    Window held() const { return layout.held(index()); }
};

template <class Model>
class Strips {
public:
    Strips(const StripAssignment& assignment, Device device)
        : communicator_(assignment.communicator),
          layout_(assignment.layout),
          rank_(assignment.index()),
          held_(assignment.held()),
          strip_(held_.cols, held_.rows, 1, device) {
        strip_.lattice_.watched = Lattice::tiles_of(held_.local(layout_.own(rank_)));
    }

    /// Returns the rows of an input grid that this rank's model needs: its strip and halo.
    GridView<const double> held_rows(GridView<const double> grid) const {
        return grid ? GridView{grid.row(held_.row), held_.cols, held_.rows} : grid;
    }

    void start(const Model& model, Progress& progress) {
        strip_.start({&model, 1}, progress);
        step_ = 0;
        last_change_ = 0;
    }

    /// Advances to `step`, stopping early at rest. Progress counts the steps, taken or not.
    void advance_to(int step, Progress& progress) {
        const int at_a_time = layout_.count() > 1 ? layout_.steps_between_swaps() : step;
        while (step_ < step && !rest()) {
            step_ += std::min(at_a_time, step - step_);
            strip_.advance_to(step_, progress);
            synchronise(progress);
        }
        progress.advance(std::max(0, step - step_));
        step_ = std::max(step_, step);
    }

    int count() const { return layout_.count(); }
    int step() const { return step_; }

    /// The first step in which nothing changed, if there has been one.
    std::optional<int> rest() const {
        return last_change_ < step_ ? std::optional(last_change_ + 1) : std::nullopt;
    }

    /// Returns the window of the cells that any rank has ever woken. Cells outside it are as
    /// Start left them.
    Window woken_cells(Progress& progress) const {
        const std::vector<Window> each = all_gather(woken_in(layout_.own(rank_)), progress);
        return std::accumulate(each.begin(), each.end(), Window{}, united);
    }

    /// Gathers a window of a substate. Only rank 0 gets the values, and the others an empty grid.
    Grid<double> values(int substate, Window window, Progress& progress) const {
        return gathered(plane_of<Model>(substate, strip_.step_), window, progress);
    }

    /// Returns rank 0's `number` on every rank.
    int from_root(int number, Progress& progress) const {
        return all_gather(std::array{number}, progress).front().front();
    }

    /// Gathers the whole state. Only rank 0 gets the planes.
    SavedState save(Progress& progress) const {
        SavedState state{step_, last_change_, woken_cells(progress)};
        for (int plane = 0; plane < planes(); ++plane) {
            state.planes.push_back(gathered(plane, state.woken, progress));
        }
        return state;
    }

    /// Restores the state that rank 0 gives; call it after start(). A state at step 0 changes
    /// nothing.
    void restore(const SavedState& state, Progress& progress) {
        const auto [step, last_change, woken] =
            all_gather(Stamp{state.step, state.last_change, state.woken}, progress).front();
        if (step == 0) return;
        const Grid<double> none;
        for (int plane = 0; plane < planes(); ++plane) {
            scatter(plane, woken, rank_ == 0 ? state.planes.at(plane) : none, progress);
        }
        step_ = step;
        strip_.jump_to(step, last_change);
        wake_in(overlap(woken, held_));
        synchronise(progress);
    }

private:
    struct Stamp {
        int step = 0;
        int last_change = 0;
        Window woken;
    };

    /// What a strip tells the others after its steps.
    struct Status {
        int last_change = 0;
        Window woken_above;  ///< Its woken cells among those that the strip above also holds.
        Window woken_below;
    };

    static constexpr int planes() { return lasting_planes<Model>; }

    Window woken_in(Window cells) const {
        Window woken = woken_within(strip_.lattice_, strip_.device_, 0, held_.local(cells));
        woken.row += held_.row;
        return woken;
    }

    void wake_in(Window cells) {
        wake(strip_.lattice_, strip_.device_, held_.local(cells), step_ + 1);
    }

    Grid<double> plane_in(int plane, Window cells) const {
        return strip_.plane(0, plane, held_.local(cells));
    }

    void take_plane(int plane, Window cells, const Grid<double>& values) {
        strip_.set_plane(plane, held_.local(cells), values.view());
    }

    /// Returns the woken cells among those that this strip and `other` both hold.
    Window woken_towards(int other) const {
        const bool exists = other >= 0 && other < layout_.count();
        return exists ? woken_in(overlap(held_, layout_.held(other))) : Window{};
    }

    /// Agrees on the last change, and exchanges halos with the neighbouring strips. Only columns
    /// that either side has woken are sent, since no others can differ.
    void synchronise(Progress& progress) {
        const std::vector<Status> all = all_gather(
            Status{strip_.last_change_[0], woken_towards(rank_ - 1), woken_towards(rank_ + 1)},
            progress);
        last_change_ = std::ranges::max(all, {}, &Status::last_change).last_change;

        const auto halo_of = [&](int owner, int holder) {
            const int upper = std::min(owner, holder);
            return overlap(united(all[upper].woken_below, all[upper + 1].woken_above),
                           overlap(layout_.own(owner), layout_.held(holder)));
        };
        std::vector<int> neighbours{rank_ - 1, rank_ + 1};
        std::erase_if(neighbours, [&](int other) { return other < 0 || other == layout_.count(); });
        for (const int other : neighbours) {
            const Window halo = halo_of(rank_, other);
            for (int plane = 0; plane < planes() && !halo.empty(); ++plane) {
                communicator_->send(other, plane_in(plane, halo).view());
            }
        }
        for (const int other : neighbours) {
            const Window halo = halo_of(other, rank_);
            Grid<double> cells(halo.cols, halo.rows);
            for (int plane = 0; plane < planes() && !halo.empty(); ++plane) {
                communicator_->receive(other, cells.view(), progress);
                take_plane(plane, halo, cells);
            }
            wake_in(halo);
        }
    }

    /// Returns each strip's value, in their order. `T` is a struct of ints.
    template <class T>
    std::vector<T> all_gather(T own, Progress& progress) const {
        if (layout_.count() == 1) return {own};
        using Numbers = std::array<int, sizeof(T) / sizeof(int)>;
        auto numbers = std::bit_cast<Numbers>(own);
        const std::vector<int> all =
            communicator_->all_gather({numbers.begin(), numbers.end()}, progress);
        std::vector<T> values;
        for (auto next = all.begin(); next != all.end(); next += numbers.size()) {
            std::copy_n(next, numbers.size(), numbers.begin());
            values.push_back(std::bit_cast<T>(numbers));
        }
        return values;
    }

    /// Returns how many cells of `window` each strip owns.
    std::vector<int> counts_in(Window window) const {
        std::vector<int> counts(layout_.count());
        for (int strip = 0; int& count : counts) {
            count = static_cast<int>(overlap(window, layout_.own(strip++)).size());
        }
        return counts;
    }

    Grid<double> gathered(int plane, Window window, Progress& progress) const {
        if (layout_.count() == 1) return plane_in(plane, window);
        const Window own = overlap(window, layout_.own(rank_));
        Grid<double> all = rank_ == 0 ? Grid<double>(window.cols, window.rows) : Grid<double>();
        communicator_->gather(own.empty() ? Grid<double>() : plane_in(plane, own), all,
                              counts_in(window), progress);
        return all;
    }

    /// Fills the strips' own rows, and leaves their halos to synchronise().
    void scatter(int plane, Window window, const Grid<double>& all, Progress& progress) {
        if (layout_.count() == 1) return take_plane(plane, window, all);
        const Window own = overlap(window, layout_.own(rank_));
        Grid<double> cells(own.cols, own.rows);
        communicator_->scatter(all, cells, counts_in(window), progress);
        if (!own.empty()) take_plane(plane, own, cells);
    }

    Communicator* communicator_;
    StripLayout layout_;
    int rank_;
    Window held_;
    Automaton<Model> strip_;
    int step_ = 0;
    int last_change_ = 0;  ///< The last step that changed any strip.
};

}  // namespace terracast::kernels
