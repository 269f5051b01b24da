#include "engine/tools/flow/momentum/batches.hpp"

#include <tbb/task_arena.h>

namespace terracast::momentum {

namespace {

/// Progress units for each run.
constexpr std::int64_t units_per_run = 1000;

class Batches {
public:
    Batches(Scenario& scenario, const Members& members, Device device, Progress& progress)
        : scenario_(&scenario), members_(&members), device_(device), progress_(&progress) {}

    void run(Span items, const TileSink& sink) {
        progress_->expect(units_per_run * items.size());
        // The first batch is small, and shows how much memory a run takes.
        int size = std::min(most_at_once(), 4);
        for (int first = items.first; first < items.end;) {
            const Span some{first, std::min(first + size, items.end)};
            try {
                size = std::clamp(run_batch(some, first - items.first, sink), 1, most_at_once());
                first = some.end;
            } catch (const kernels::stencil::OutOfRoom&) {
                if (some.size() == 1) throw scenario_->out_of_room();
                size = some.size() / 2;
            }
        }
    }

private:
    int most_at_once() const {
        if (members_->are_events && scenario_->options().dem_includes_source) return 1;
        if (!device_.gpu) return tbb::this_task_arena::max_concurrency();
        return members_->are_events ? 64 : 256;
    }

    /// Returns how many such runs would fit.
    int run_batch(Span items, int finished, const TileSink& sink) {
        std::vector<kernels::Momentum> models;
        std::vector<SparseGrid<float>> depths;
        for (int item = items.first; item < items.end; ++item) {
            models.push_back(scenario_->model_for(members_->setting_of(item)));
            depths.push_back(members_->depths_of(item));
        }
        kernels::MomentumSetting setting = scenario_->kernel_setting(
            members_->are_events ? depths.front() : scenario_->depths(), device_);
        // Several runs keep within what an ordinary GPU has free.
        const std::size_t room = std::min<std::size_t>(setting.most_bytes, 3'000'000'000);
        if (items.size() > 1) setting.most_bytes = room;
        kernels::MomentumFlows flows(setting, models, depths);
        const kernels::stencil::Stencil<float>& stencil = flows.stencil();
        flows.stencil().advance(kernels::stencil::forever, *progress_, [&] {
            double runs = finished;
            for (const kernels::stencil::Clock& clock : stencil.clocks()) {
                runs += clock.ending == kernels::stencil::Clock::running
                            ? clock.time / scenario_->duration()
                            : 1;
            }
            const auto units = std::max(counted_, static_cast<std::int64_t>(runs * units_per_run));
            progress_->advance(units - std::exchange(counted_, units));
        });
        for (int run = 0; run < items.size(); ++run) {
            scenario_->check(stencil, run, members_->name_of(items.first + run));
        }
        for (const Outcome& outcome : Outcome::of(flows, depths, members_->detail, *progress_)) {
            sink.add_partial(outcome.packed());
            progress_->poll();
        }
        return static_cast<int>(
            std::min<std::size_t>(room / 2 * items.size() / stencil.bytes(), 1 << 20));
    }

    Scenario* scenario_;
    const Members* members_;
    Device device_;
    Progress* progress_;
    std::int64_t counted_ = 0;
};

}  // namespace

Members Members::with_settings(const std::vector<Setting>& settings, const Scenario& scenario,
                               Outcome::Detail detail) {
    return {[&](int item) { return settings[item]; },
            [&](int item) {
                SparseGrid<float> depths = scenario.depths();
                depths.for_each([&](Cell /*cell*/, float& depth) {
                    depth *= static_cast<float>(settings[item].volume_factor);
                });
                return depths;
            },
            [](int item) { return fmt::format("Run {}", item + 1); }, false, detail};
}

void run_members(BatchExecutor& executor, Scenario& scenario, const Members& members,
                 const std::function<void(const Outcome&)>& take) {
    executor.compute_batches(
        [&](Span items, Device device, Progress& progress, const TileSink& sink) {
            Batches(scenario, members, device, progress).run(items, sink);
        },
        [&](const PartialResult& partial) { take(Outcome::unpacked(partial)); });
}

void RunTable::add(const Outcome& outcome, Scenario& scenario) {
    endings.push_back(outcome.ending);
    const double threshold = scenario.options().threshold;
    areas.push_back(scenario.bed().area_where(outcome.peak_thickness,
                                              [&](float peak) { return peak > threshold; }));
    runouts.push_back(scenario.runout_of(outcome));
}

void RunTable::warn(const Scenario& scenario, const Warn& warn) const {
    scenario.warn_of(endings);
    const auto is_like_the_first = [&](const Ending& each) {
        return each.seconds == endings.front().seconds && each.steps == endings.front().steps;
    };
    if (endings.size() > 1 && std::ranges::all_of(endings, is_like_the_first) &&
        std::ranges::count(areas, areas.front()) == std::ssize(areas)) {
        warn(
            "All runs came out the same. A range has no effect where a raster gives that friction, "
            "nor on a mass that does not move.");
    }
}

Table RunTable::table(std::span<const Setting> settings) const {
    Table columns;
    for (const auto& [name, member] : {std::pair("mu", &Setting::mu),
                                       {"xi", &Setting::xi},
                                       {"manning", &Setting::manning},
                                       {"volume_factor", &Setting::volume_factor}}) {
        if (!settings.empty() && !std::isnan(settings.front().*member)) {
            columns.push_back({name, values_of(settings, member)});
        }
    }
    columns.insert(columns.end(),
                   {{"volume_released", values_of(endings, &Ending::released)},
                    {"volume_lost", values_of(endings, &Ending::lost)},
                    {"flow_seconds", values_of(endings, &Ending::seconds)},
                    {"stop_reason", values_of(endings, &Ending::reason_text)},
                    {"footprint_m2", areas},
                    {"runout_m", values_of(runouts, &Track::Runout::metres)},
                    {"travel_angle", values_of(runouts, &Track::Runout::travel_angle)}});
    return columns;
}

}  // namespace terracast::momentum
