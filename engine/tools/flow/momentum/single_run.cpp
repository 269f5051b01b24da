#include "engine/tools/flow/momentum/single_run.hpp"

namespace terracast::momentum {

namespace {

constexpr std::size_t values_per_gauge = kernels::Momentum::planes.stepped;

kernels::MomentumSetting with_probes(kernels::MomentumSetting setting,
                                     kernels::stencil::Partition partition,
                                     const std::vector<io::PlacedPoint>& gauges) {
    setting.partition = partition;
    setting.probes = values_of(gauges, &io::PlacedPoint::cell);
    return setting;
}

}  // namespace

SingleRun::SingleRun(Scenario& scenario, slide::Snapshots* snapshots,
                     const std::vector<io::PlacedPoint>& gauges,
                     kernels::stencil::Partition partition, Device device, Progress& progress)
    : scenario_(&scenario),
      snapshots_(snapshots),
      gauges_(gauges),
      flows_(with_probes(scenario.kernel_setting(scenario.depths(), device), partition, gauges),
             {scenario.model_for(usual_setting(scenario.options()))}, {&scenario.depths(), 1}) {
    if (snapshots_ != nullptr) snapshots_->add(0, flows_.thickness_at(0, progress));
}

std::optional<int> SingleRun::rest() const {
    return flows_.stencil().has_ended() ? std::optional(step() + 1) : std::nullopt;
}

/// Interpolates between the steps, at a round interval that gives at most 10,000 rows.
void SingleRun::resample(std::span<const double> row) {
    const double interval =
        std::max(0.1, std::pow(10, std::ceil(std::log10(scenario_->duration() / 1e4))));
    if (last_sample_.empty()) last_sample_.assign(row.begin(), row.end());
    for (std::size_t count = samples_.size() / row.size();; ++count) {
        const double time = interval * static_cast<double>(count);
        if (time > row.front()) break;
        const double share =
            count == 0 ? 0 : (time - last_sample_.front()) / (row.front() - last_sample_.front());
        std::ranges::transform(
            last_sample_, row, std::back_inserter(samples_),
            [&](double before, double after) { return std::lerp(before, after, share); });
    }
    last_sample_.assign(row.begin(), row.end());
}

void SingleRun::advance_past(double time, Progress& progress) {
    const std::size_t row = 1 + gauges_.size() * values_per_gauge;
    flows_.stencil().advance(time, progress, [&] {
        progress.advance(step() - std::exchange(counted_, step()));
        const std::vector<double> rows = flows_.stencil().take_samples();
        for (std::span rest(rows); !rest.empty(); rest = rest.subspan(row)) {
            resample(rest.first(row));
        }
    });
    scenario_->check(flows_.stencil(), 0, "The flow");
}

void SingleRun::advance_to(int second, Progress& progress) {
    while (!rest() && clock().time < second) {
        double due = snapshots_ != nullptr ? snapshots_->due_after(clock().time) : second;
        advance_past(std::min<double>(due, second), progress);
        // A frame is interpolated within the step, so that snapshots change no result.
        while (snapshots_ != nullptr && due <= clock().time) {
            snapshots_->add(due, flows_.thickness_at(due, progress));
            due = snapshots_->due_after(due);
        }
    }
}

kernels::SavedState SingleRun::save(Progress& progress) {
    kernels::SavedState state{.step = step()};
    flows_.stencil().save(state, progress);
    if (snapshots_ != nullptr) snapshots_->save(state);
    state.history = samples_;
    state.lists["last_sample"] = last_sample_;
    return state;
}

void SingleRun::restore(const kernels::SavedState& state, Progress& progress) {
    flows_.stencil().restore(state, progress);
    if (snapshots_ != nullptr) snapshots_->restore(state);
    samples_ = state.history;
    if (!samples_.empty()) last_sample_ = state.lists.at("last_sample");
    counted_ = step();
}

/// The probes sample the start of each step, which leaves out the end of the last.
void SingleRun::sample_the_end(Progress& progress) {
    std::vector<double> row(1 + gauges_.size() * values_per_gauge);
    row.front() = clock().time + kernels::Momentum::first_dt;
    for (std::size_t plane = 0; plane < values_per_gauge; ++plane) {
        const auto cells = flows_.stencil().stepped(static_cast<int>(plane), progress);
        for (std::size_t gauge = 0; gauge < gauges_.size(); ++gauge) {
            row[1 + gauge * values_per_gauge + plane] = cells.front().at(gauges_[gauge].cell);
        }
    }
    resample(row);
}

Outcome SingleRun::finish(Progress& progress) {
    if (!gauges_.empty()) sample_the_end(progress);
    Outcome outcome = std::move(
        Outcome::of(flows_, {&scenario_->depths(), 1}, Outcome::Detail::all, progress).front());
    if (snapshots_ != nullptr) {
        snapshots_->add(std::round(1000 * clock().time) / 1000, outcome.final_thickness);
    }
    return outcome;
}

Table SingleRun::gauge_series() {
    const std::size_t row = 1 + gauges_.size() * values_per_gauge;
    const double density = density_of(scenario_->options());
    std::vector<std::string> names;
    std::array<std::vector<float>, 4> columns;
    for (std::size_t gauge = 0; gauge < gauges_.size(); ++gauge) {
        for (std::span<const double> rest(samples_); !rest.empty(); rest = rest.subspan(row)) {
            auto [thickness, speed] = flows_.thickness_and_speed(
                gauges_[gauge].cell, rest.subspan(1 + gauge * values_per_gauge));
            if (thickness <= scenario_->options().threshold) speed = 0;
            names.push_back(gauges_[gauge].name);
            for (auto* column = columns.data();
                 const double value :
                 {rest.front(), thickness, speed, density * speed * speed / 1000}) {
                (column++)->push_back(static_cast<float>(value));
            }
        }
    }
    return {{"gauge", names},
            {"time", columns[0]},
            {"thickness", columns[1]},
            {"speed", columns[2]},
            {"pressure", columns[3]}};
}

}  // namespace terracast::momentum
