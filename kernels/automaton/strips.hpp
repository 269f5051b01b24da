// One run of any model, split among ranks by strips of rows. The result is bit-identical to a run
// in one piece.
//
// Every rank that has a strip makes the same calls in the same order. Windows are in the
// whole grid's coordinates.
#pragma once

#include "kernels/automaton/automaton.hpp"
#include "kernels/automaton/strip_layout.hpp"
#include "kernels/core/communicator.hpp"
#include "kernels/core/cutting.hpp"

namespace terracast::kernels {

template <class Model>
class Strips {
public:
    /// Returns the layout: one strip if there is no communicator. Ranks beyond the number of strips
    /// take no part.
    static StripLayout layout_for(Window grid, const Communicator* communicator) {
        return {grid, reach_of<Model>, communicator != nullptr ? communicator->size() : 1};
    }

    Strips(Window grid, Device device, Communicator* communicator)
        : communicator_(communicator),
          layout_(layout_for(grid, communicator)),
          rank_(communicator != nullptr ? communicator->rank() : 0),
          held_(layout_.held(rank_)),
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
            swap_halos(progress);
            last_change_ = combined(strip_.last_change_[0], std::ranges::max, progress);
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
        return combined(woken_in(layout_.own(rank_)), united, progress);
    }

    /// Gathers a window of a substate. Only the root rank gets the values.
    Grid<double> values(int substate, Window window, Progress& progress) const {
        return gathered(plane_of<Model>(substate, strip_.step_), window, progress);
    }

    /// Gathers the whole state, from which any number of ranks can resume. Only the root rank's
    /// packet is valid.
    Packet save(Progress& progress) const {
        const Stamp stamp{step_, last_change_, woken_cells(progress)};
        Packet state = Packet::of(stamp);
        for (int plane = 0; plane < planes(); ++plane) {
            state.add(gathered(plane, stamp.woken, progress).view());
        }
        return state;
    }

    /// Restores a state from save(); call it after start(). The run stays at step 0 if the root
    /// rank has no state.
    void restore(std::optional<Packet> state, Progress& progress) {
        const auto stamp = combined(
            state ? state->take<Stamp>() : Stamp{},
            [](Stamp first, Stamp /*other*/) { return first; }, progress);
        if (stamp.step == 0) return;
        for (int plane = 0; plane < planes(); ++plane) {
            scatter(plane, stamp.woken, state ? state->take_grid<double>() : Grid<double>(),
                    progress);
        }
        step_ = stamp.step;
        last_change_ = stamp.last_change;
        strip_.jump_to(step_, last_change_);
        wake_in(overlap(stamp.woken, held_));
    }

private:
    struct Stamp {
        int step = 0;
        int last_change = 0;
        Window woken;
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

    /// Exchanges halos with the neighbouring strips. Only columns that either side has woken are
    /// sent, since no others can differ.
    void swap_halos(Progress& progress) {
        std::vector<std::pair<int, Window>> borders;
        for (const int other : {rank_ - 1, rank_ + 1}) {
            if (other < 0 || other == layout_.count()) continue;
            borders.emplace_back(other, woken_in(overlap(held_, layout_.held(other))));
            communicator_->send(other, Packet::of(borders.back().second));
        }
        for (auto& [other, woken] : borders) {
            woken = united(woken, communicator_->receive(other, progress).template take<Window>());
            const Window halo = overlap(woken, overlap(layout_.own(rank_), layout_.held(other)));
            for (int plane = 0; plane < planes() && !halo.empty(); ++plane) {
                communicator_->send(other, Packet::of(plane_in(plane, halo).view()));
            }
        }
        for (const auto& [other, woken] : borders) {
            const Window halo = overlap(woken, overlap(layout_.own(other), held_));
            for (int plane = 0; plane < planes() && !halo.empty(); ++plane) {
                take_plane(plane, halo,
                           communicator_->receive(other, progress).template take_grid<double>());
            }
            wake_in(halo);
        }
    }

    /// All-reduce: combines the ranks' values in rank order, and returns the result on every rank.
    template <class T, class Combine>
    T combined(T value, Combine combine, Progress& progress) const {
        if (rank_ > 0) {
            communicator_->send(0, Packet::of(value));
            return communicator_->receive(0, progress).template take<T>();
        }
        for (int other = 1; other < layout_.count(); ++other) {
            value = combine(value, communicator_->receive(other, progress).template take<T>());
        }
        for (int other = 1; other < layout_.count(); ++other) {
            communicator_->send(other, Packet::of(value));
        }
        return value;
    }

    /// Cuts each rank's rows of `window` into pieces of one packet, and calls `use(peer, piece)`.
    /// The root rank visits every rank's pieces, and the others only their own.
    template <class Use>
    void for_each_piece(Window window, Window (StripLayout::*rows_of)(int) const, Use use) const {
        constexpr int most_cells = 1 << 22;
        for (int peer = rank_; peer < (rank_ == 0 ? layout_.count() : rank_ + 1); ++peer) {
            const Window part = overlap(window, (layout_.*rows_of)(peer));
            if (part.empty()) continue;
            const Tiling pieces{part, part.cols, divide_up(most_cells, part.cols)};
            for (int index = 0; index < pieces.size(); ++index) use(peer, pieces[index]);
        }
    }

    Grid<double> gathered(int plane, Window window, Progress& progress) const {
        if (layout_.count() == 1) return plane_in(plane, window);
        Grid<double> all = rank_ == 0 ? Grid<double>(window.cols, window.rows) : Grid<double>();
        for_each_piece(window, &StripLayout::own, [&](int peer, Window piece) {
            const Grid<double> cells =
                peer == rank_ ? plane_in(plane, piece)
                              : communicator_->receive(peer, progress).template take_grid<double>();
            if (rank_ == 0) {
                paste(cells.view(), piece, all.view(), window);
            } else {
                communicator_->send(0, Packet::of(cells.view()));
            }
        });
        return all;
    }

    void scatter(int plane, Window window, const Grid<double>& all, Progress& progress) {
        for_each_piece(window, &StripLayout::held, [&](int peer, Window piece) {
            const Grid<double> cells =
                rank_ == 0 ? cut_out(all.view(), window, piece)
                           : communicator_->receive(0, progress).template take_grid<double>();
            if (peer == rank_) {
                take_plane(plane, piece, cells);
            } else {
                communicator_->send(peer, Packet::of(cells.view()));
            }
        });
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
