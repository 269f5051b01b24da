#include "engine/tools/waves/elastic_waves.hpp"

#include "engine/execution/executors/batch_executor.hpp"
#include "engine/tools/waves/traces.hpp"
#include "engine/tools/waves/wavelets.hpp"
#include "kernels/core/cutting.hpp"

namespace terracast {

namespace waves {
namespace {

using kernels::waves::Outcome;
using kernels::waves::Peak;
using kernels::waves::Scheme;
using kernels::waves::Survey;

constexpr double cell_steps_per_second = 3e8;  ///< On one thread

/// A raster that all shots fill.
struct Map {
    const char* key;
    RasterOutput ElasticWavesOptions::* output;
    Grid<float> Outcome::* grid;
    float (*combine)(float, float);
};

constexpr std::array<Map, 3> maps{{
    {"peak_speed", &ElasticWavesOptions::output, &Outcome::peak_speed,
     [](float a, float b) { return std::max(a, b); }},
    {"beam", &ElasticWavesOptions::beam, &Outcome::beam, [](float a, float b) { return a + b; }},
    {"arrival", &ElasticWavesOptions::arrival_time, &Outcome::arrival,
     [](float a, float b) { return std::fmin(a, b); }},
}};

PartialResult packed(const Outcome& outcome) {
    PartialResult partial;
    for (const Map& map : maps) partial.add(map.key, outcome.*map.grid);
    partial.add("traces", outcome.records.traces);
    std::vector<float> peaks;
    for (const auto [speed, vx, vz, time] : outcome.records.peaks) {
        peaks.insert(peaks.end(), {speed, vx, vz, time});
    }
    partial.add("peaks", peaks);
    return partial;
}

void merge(const PartialResult& partial, Window cells, Outcome& all, Traces& traces) {
    for (const Map& map : maps) {
        if (partial.list<float>(map.key).empty()) continue;
        const GridView<const float> next = partial.grid<float>(map.key, cells);
        if (Grid<float>& own = all.*map.grid; own.view()) {
            std::ranges::transform(own.view().cells(), next.cells(), own.view().data, map.combine);
        } else {
            own = cut_out(next, cells, cells);
        }
    }
    std::vector<Peak> peaks;
    for (auto rest = partial.list<float>("peaks"); rest.size() >= 4; rest = rest.subspan(4)) {
        peaks.push_back({rest[0], rest[1], rest[2], rest[3]});
    }
    traces.add(partial.list<float>("traces"), peaks);
}

Plan plan_of(const ElasticWavesOptions& options, const Scheme& scheme, const Survey& survey,
             const Timetable& timetable, int shots, std::size_t trace_bytes) {
    const auto cells = static_cast<std::size_t>(scheme.layout.all.size());
    std::size_t on_host = options.snapshots.in_memory ? timetable.snapshot_steps.size() : 0;
    for (const Map& map : maps) {
        const RasterOutput& output = options.*map.output;
        on_host += (output ? 1 : 0) + (output.in_memory ? 1 : 0) + (output && shots > 1 ? 1 : 0);
    }
    return {
        .reach = scheme.layout.all,
        .results = scheme.layout.medium,
        .bands = std::max<std::int64_t>(1, std::ssize(timetable.snapshot_steps)),
        .returned_bytes =
            sizeof(float) * (on_host + (options.snapshots ? 1 : 0)) * cells + trace_bytes,
        .work = {.kernel_bytes = sizeof(float) * survey.planes(scheme.speeds.has_losses) * cells +
                                 scheme.ground.values().size_bytes(),
                 .cpu_seconds = static_cast<double>(cells) * survey.steps_in_all() * shots /
                                cell_steps_per_second,
                 .most_threads = std::max(1.0, static_cast<double>(cells) / 30'000),
                 .gpu_seconds = 6e-6 * survey.steps_in_all()},
        .to_shrink = trace_bytes > 20 * cells
                         ? "record fewer receivers, or set a longer `sample_interval`"
                         : std::string(to_shrink) +
                               (options.snapshots ? ", or a longer `snapshot_interval`" : "")};
}

class Voids {
public:
    explicit Voids(const kernels::waves::Medium& medium) : is_void_(medium.window().size()) {
        for (auto is_void = is_void_.begin(); const auto& material : medium.cells.view().cells()) {
            *is_void++ = material.is_void();
        }
    }

    void write(Grid<float> cells, io::RasterSink* sink, int band, Progress& progress) const {
        if (sink == nullptr) return;
        for (auto is_void = is_void_.begin(); float& value : cells.view().cells()) {
            if (*is_void++) value = nodata;
        }
        sink->put(band, std::as_const(cells).view(), progress);
    }

private:
    std::vector<bool> is_void_;
};

}  // namespace
}  // namespace waves

Summary elastic_waves(ElasticWavesOptions options, const Feedback& feedback) {
    using namespace waves;
    Run run(declare(options), options, feedback);
    check_acquisition(options);
    Survey survey{.wavelet = wavelet_of(options, run.inputs()),
                  .wants_beam = static_cast<bool>(options.beam),
                  .arrival_threshold = options.arrival_time ? options.threshold : 0};
    Section section = Section::read(run, options, survey.wavelet.highest_frequency);
    const Acquisition acquisition(options, section, survey.wavelet.frequency, run.inputs());
    const Timetable timetable(options, section, acquisition, survey.wavelet, run.warn());
    Traces traces(options, acquisition, timetable);
    const std::size_t trace_bytes = traces.check_size(run.warn());

    const Scheme scheme(section.medium, section.speeds,
                        {timetable.dt, survey.wavelet.frequency, options.has_plane_wave()},
                        run.progress());
    const kernels::waves::Transducers transducers(section.medium, scheme);
    const std::vector<kernels::waves::Shot> shots = acquisition.shots(transducers);
    survey.steps = timetable.steps;
    survey.recording = {.steps_per_sample = timetable.steps_per_sample,
                        .samples = timetable.samples};
    acquisition.add_receivers(transducers, survey.recording);
    const Voids voids(section.medium);
    section.medium.cells = {};

    const int count = acquisition.shot_count();
    BatchExecutor executor(run, plan_of(options, scheme, survey, timetable, count, trace_bytes),
                           count);
    if (options.snapshots && executor.is_split()) {
        throw InputError(
            "`snapshots` are written as the run goes, so they cannot be combined with `resume` or "
            "a cluster.");
    }
    io::RasterSink* const snapshots =
        run.begin(options.snapshots, section.grid, timetable.snapshot_labels());
    Outcome all;
    executor.compute_batches(
        [&](Span items, Device device, Progress& progress, const TileSink& sink) {
            progress.expect(std::int64_t{survey.steps_in_all()} * items.size());
            Progress uncounted([&](double /*share*/) { return progress.poll(), true; });
            const kernels::waves::Frames frames{
                timetable.snapshot_steps, [&](int frame, Grid<float> speeds) {
                    voids.write(std::move(speeds), snapshots, frame, uncounted);
                }};
            const int batch = shots_at_once(scheme, device);
            for (int first = items.first; first < items.end; first += batch) {
                try {
                    const auto some =
                        std::span(shots).subspan(first, std::min(batch, items.end - first));
                    for (const Outcome& outcome :
                         fire(scheme, survey, some, first == 0 ? frames : kernels::waves::Frames(),
                              device, progress)) {
                        sink.add_partial(packed(outcome));
                    }
                } catch (const kernels::waves::Unstable& fault) {
                    throw InputError(
                        "The waves grew without bound within {:.3g} s. Check the section for a "
                        "material that is hundreds of times lighter than the one beside it, and "
                        "make that a void.",
                        fault.seconds);
                }
            }
        },
        [&](const PartialResult& partial) { merge(partial, section.grid.window(), all, traces); });

    return run.finish([&](Progress& progress) -> Results {
        traces.warn_if_cut_short(run.warn());
        float greatest = 0;
        for (const Map& map : maps) {
            io::RasterSink* const sink = run.begin(options.*map.output, section.grid);
            voids.write(std::move(all.*map.grid), sink, 0, progress);
            if (map.grid == &Outcome::peak_speed) greatest = sink->overall().highest;
        }
        return {{traces.result(section.metres_per_unit),
                 {options.plot, traces.plot()},
                 {options.receiver_peaks,
                  traces.peaks(section, options.has_plane_wave()
                                            ? options.amplitude * survey.wavelet.peak
                                            : 0)}},
                {{"greatest_velocity", greatest},
                 {"cell_metres", scheme.cell_size},
                 {"cells_per_wavelength",
                  scheme.speeds.slowest / survey.wavelet.highest_frequency / scheme.cell_size},
                 {"time_step", timetable.dt},
                 {"sample_seconds", timetable.sample_interval},
                 {"wave_seconds", timetable.duration},
                 {"steps_taken", timetable.steps},
                 {"shots_fired", count}}};
    });
}

}  // namespace terracast
