#include "kernels/rules/ensemble.hpp"

#include "kernels/core/cutting.hpp"

namespace terracast::kernels::rules {

namespace {

void append_copies(std::vector<Grid<double>>& to, std::span<const Grid<double>> grids) {
    for (const Grid<double>& grid : grids) {
        to.push_back(cut_out(grid.view(), grid.view().window(), grid.view().window()));
    }
}

}  // namespace

std::vector<Grid<double>> Ensemble::states(Progress& progress) {
    Lattice& lattice = simulation_->lattice();
    std::vector<Grid<double>> grids;
    for (const int state : rule_->states) {
        for (int layer = 0; layer < lattice.shape().layers; ++layer) {
            grids.push_back(lattice.gather(state, layer, progress));
        }
    }
    return grids;
}

/// `step` is beyond the simulation's own if that is at rest.
void Ensemble::note_step(int step, Progress& progress) {
    if (settings_.with_history && step == simulation_->step()) {
        history_.insert(history_.end(), {member() + 1.0, static_cast<double>(step)});
        history_.insert(history_.end(), simulation_->totals().begin(), simulation_->totals().end());
    }
    const int every = settings_.snapshot_every;
    if (member() > 0 || every == 0 || (step % every != 0 && step != settings_.steps)) return;
    const Grid<double> frame = simulation_->lattice().gather(rule_->states.front(), 0, progress);
    if (frame.view()) snapshot_(divide_up(step, every), frame);
}

void Ensemble::start_member(Progress& progress) {
    simulation_->start(key_for(settings_.seed, member()), progress);
}

void Ensemble::end_member(Progress& progress) {
    if (member() == 0) {
        first_ = states(progress);
        if (settings_.with_mean) append_copies(sums_, first_);
    } else if (settings_.with_mean) {
        for (auto sum = sums_.begin(); const Grid<double>& grid : states(progress)) {
            const std::span<double> cells = sum++->view().cells();
            std::ranges::transform(cells, grid.view().cells(), cells.begin(), std::plus());
        }
    }
}

/// The steps after `taken` of a member until one that must be noted.
int Ensemble::steps_to_next_note(int taken) const {
    const int every = member() == 0 ? settings_.snapshot_every : 0;
    if (settings_.with_history) return 1;
    return std::min(settings_.steps - taken, every > 0 ? every - taken % every : settings_.steps);
}

void Ensemble::advance_to(int step, Progress& progress) {
    while (step_ < step) {
        const int taken = step_ % settings_.steps;
        if (taken == 0) {
            start_member(progress);
            note_step(0, progress);
        }
        int count = std::min(step - step_, steps_to_next_note(taken));
        if (!simulation_->is_at_rest()) {
            simulation_->take_steps(count, progress);
            count = simulation_->step() - taken;
            if (simulation_->is_at_rest() && member() == 0) first_rest_ = taken + count;
        }
        note_step(taken + count, progress);
        if (taken + count == settings_.steps) end_member(progress);
        step_ += count;
        progress.advance(count);
    }
}

SavedState Ensemble::save(Progress& progress) {
    const Window cells = simulation_->lattice().shape().cells;
    SavedState saved{step_, first_rest_, cells, states(progress), history_};
    append_copies(saved.planes, first_);
    append_copies(saved.planes, sums_);
    // The last two numbers say where the member under way has got to.
    saved.history.insert(saved.history.end(), {static_cast<double>(simulation_->step()),
                                               simulation_->is_at_rest() ? 1.0 : 0.0});
    return saved;
}

void Ensemble::restore(const SavedState& saved, Progress& progress) {
    Lattice& lattice = simulation_->lattice();
    std::vector<double> stamp{static_cast<double>(saved.step), 0, 0};
    if (saved.step > 0) std::copy_n(saved.history.end() - 2, 2, stamp.begin() + 1);
    stamp = lattice.shares().all_gather(stamp, progress);
    const auto step = static_cast<int>(stamp[0]);
    if (step == 0) return;
    if (settings_.snapshot_every > 0) {
        Progress uncounted([&](double) { return progress.poll(), true; });
        advance_to(std::min(step, settings_.steps), uncounted);
    }

    step_ = step;
    start_member(progress);
    const bool is_root = lattice.shares().rank() == 0;
    std::size_t count = 0;
    for (const int state : rule_->states) {
        for (int layer = 0; layer < lattice.shape().layers; ++layer, ++count) {
            lattice.scatter(state, layer,
                            is_root ? saved.planes.at(count).view() : GridView<const double>(),
                            progress);
        }
    }
    simulation_->resume_at(static_cast<int>(stamp[1]), stamp[2] != 0, progress);

    first_.clear();
    sums_.clear();
    if (!is_root) return sums_.resize(member() > 0 ? count : 0);
    const std::span kept = std::span(saved.planes).subspan(count);
    append_copies(first_, kept.first(std::min(count, kept.size())));
    append_copies(sums_, kept.subspan(first_.size()));
    first_rest_ = saved.last_change;
    history_.assign(saved.history.begin(), saved.history.end() - 2);
}

std::vector<Grid<double>> Ensemble::take_mean() {
    for (Grid<double>& sum : sums_) {
        for (double& cell : sum.view().cells()) cell /= settings_.members;
    }
    return std::move(sums_);
}

}  // namespace terracast::kernels::rules
