#include "engine/tools/flow/momentum/outcome.hpp"

namespace terracast::momentum {

namespace {

using kernels::Momentum;

constexpr std::array<std::pair<const char*, SparseGrid<float> Outcome::*>, 5> grids{{
    {"peak_thickness", &Outcome::peak_thickness},
    {"peak_speed", &Outcome::peak_speed},
    {"peak_discharge", &Outcome::peak_discharge},
    {"arrival", &Outcome::arrival},
    {"final_thickness", &Outcome::final_thickness},
}};

constexpr std::array<std::pair<const char*, double Ending::*>, 5> volumes{{
    {"released", &Ending::released},
    {"inflow", &Ending::inflow},
    {"entrained", &Ending::entrained},
    {"lost", &Ending::lost},
    {"remaining", &Ending::remaining},
}};

}  // namespace

std::string Ending::reason_text() const {
    if (reason == Momentum::at_rest) return "rest";
    return reason == Momentum::slowed ? "stop_fraction" : "duration";
}

std::vector<Outcome> Outcome::of(kernels::MomentumFlows& flows,
                                 std::span<const SparseGrid<float>> depths, Detail detail,
                                 Progress& progress) {
    kernels::stencil::Stencil<float>& stencil = flows.stencil();
    std::vector<Outcome> outcomes;
    for (const kernels::stencil::Clock& clock : stencil.clocks()) {
        outcomes.push_back({{.reason = clock.ending,
                             .steps = clock.step,
                             .touches_edge = clock.tally[Momentum::edge_visits] > 0,
                             .seconds = clock.time,
                             .released = flows.volume_of(depths[outcomes.size()]),
                             .inflow = clock.tally[Momentum::volume_inflow],
                             .lost = clock.tally[Momentum::volume_lost]}});
    }
    const auto for_each_run = [&](std::vector<SparseGrid<float>> planes, const auto& take) {
        for (std::size_t run = 0; run < planes.size(); ++run) take(outcomes[run], planes[run]);
    };
    const auto keep = [&](Momentum::Kept plane, SparseGrid<float> Outcome::* grid) {
        for_each_run(
            stencil.kept(plane, progress),
            [&](Outcome& outcome, SparseGrid<float>& cells) { outcome.*grid = std::move(cells); });
    };
    const auto add_up = [&](Momentum::Kept plane, double Ending::* volume) {
        for_each_run(stencil.kept(plane, progress),
                     [&](Outcome& outcome, const SparseGrid<float>& cells) {
                         outcome.ending.*volume += flows.volume_of(cells);
                     });
    };
    keep(Momentum::peak_thickness, &Outcome::peak_thickness);
    if (detail == Detail::thickness) return outcomes;
    keep(Momentum::peak_speed, &Outcome::peak_speed);
    if (detail == Detail::speed) return outcomes;
    keep(Momentum::peak_discharge, &Outcome::peak_discharge);
    keep(Momentum::arrival, &Outcome::arrival);
    add_up(Momentum::eroded, &Ending::entrained);
    add_up(Momentum::residual, &Ending::remaining);
    for_each_run(stencil.stepped(Momentum::depth, progress),
                 [&](Outcome& outcome, SparseGrid<float>& cells) {
                     outcome.ending.remaining += flows.volume_of(cells);
                     outcome.final_thickness = flows.thickness_of(std::move(cells));
                 });
    return outcomes;
}

void Outcome::include(const Outcome& other) {
    for (const auto grid : {&Outcome::peak_thickness, &Outcome::peak_speed,
                            &Outcome::peak_discharge, &Outcome::final_thickness}) {
        (this->*grid).merge(other.*grid, std::ranges::max);
    }
    arrival.merge(other.arrival,
                  [](float a, float b) { return a > 0 && b > 0 ? std::min(a, b) : a + b; });
    for (const auto& [name, volume] : volumes) ending.*volume += other.ending.*volume;
    ending.reason = std::max(ending.reason, other.ending.reason);
    ending.steps = std::max(ending.steps, other.ending.steps);
    ending.seconds = std::max(ending.seconds, other.ending.seconds);
    ending.touches_edge = ending.touches_edge || other.ending.touches_edge;
}

PartialResult Outcome::packed() const {
    PartialResult partial;
    partial.add("reason", ending.reason);
    partial.add("steps", ending.steps);
    partial.add("touches_edge", ending.touches_edge ? 1 : 0);
    partial.add("seconds", ending.seconds);
    for (const auto& [name, volume] : volumes) partial.add(name, ending.*volume);
    for (const auto& [name, grid] : grids) partial.add(name, (this->*grid).packed<float>());
    return partial;
}

Outcome Outcome::unpacked(const PartialResult& partial) {
    Outcome outcome{{partial.value<int>("reason"), partial.value<int>("steps"),
                     partial.value<int>("touches_edge") != 0, partial.value<double>("seconds")}};
    for (const auto& [name, volume] : volumes) outcome.ending.*volume = partial.value<double>(name);
    for (const auto& [name, grid] : grids) (outcome.*grid).unpack(partial.list<float>(name));
    return outcome;
}

std::vector<slide::WetCell> wet_cells_of(const SparseGrid<float>& peaks) {
    std::vector<slide::WetCell> wet;
    peaks.for_each([&](Cell cell, float peak) { wet.push_back({cell, peak}); });
    return wet;
}

SparseGrid<float> pressures_of(SparseGrid<float> speeds, double density) {
    speeds.for_each([&](Cell /*cell*/, float& value) {
        value = static_cast<float>(density * value * value / 1000);
    });
    return speeds;
}

float greatest_of(const SparseGrid<float>& values) {
    float greatest = 0;
    for (const auto& [tile, cells] : values.tiles) {
        greatest = std::max(greatest, std::ranges::max(cells));
    }
    return greatest;
}

}  // namespace terracast::momentum
