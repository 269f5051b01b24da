// The parameters of elastic_waves.
#include "engine/catalogue/bindings.hpp"
#include "engine/tools/waves/elastic_waves.hpp"
#include "engine/tools/waves/materials.hpp"
#include "engine/tools/waves/traces.hpp"
#include "resources/styles.hpp"

namespace terracast {

namespace waves {
namespace {

constexpr Presence advanced = Presence::advanced;
constexpr Range lengths{1e-6, 1e6};
constexpr Range durations{1e-12, 1e5};

/// A path in place of a name is the table. That has a parameter of its own too, for QGIS.
Binding bind_wavelet(ElasticWavesOptions& options) {
    Binding binding =
        bind::choice(options.wavelet, {"ricker", "gaussian", "gaussian_derivative", "burst"});
    binding.set = [&options, set_name = binding.set](const Argument& given) {
        if (text_of(given).find_first_of("./\\") == std::string::npos) return set_name(given);
        options.wavelet_table = text_of(given);
    };
    return binding;
}

Parameters medium_parameters(ElasticWavesOptions& options) {
    return {
        {"input", "Section",
         "A raster of distance and height, as from ground_section: the bands vp, vs, density and "
         "optionally q, or one band of classes. Nodata is a vacuum.",
         bind::raster_input(options.input), Presence::usual, Purpose::main_input},
        {"shapes", "Shapes",
         "Polygons with a field material, which are the part if there is no section. Those with "
         "none are voids, and smaller ones lie on top. Lines are cracks.",
         bind::layer_input(options.shapes, {"polygon", "line"})},
        {"materials", "Materials",
         "A table of a class or a name in material, with vp and vs in m/s, density in kg/m3 and q. "
         "Steel, aluminium, concrete, water, ice, soil, rock and void need no numbers.",
         bind::table_input(options.materials)},
        {"length_unit", "Unit of length",
         "Of the section, the shapes and all places and lengths here. By default that of their "
         "CRS, or the metre.",
         bind::choice(options.length_unit, {"metre", "millimetre"})},
        {"cell_size", "Cell size",
         "By default the section's own, split if the waves need finer cells.",
         bind::number(options.cell_size, "", lengths), advanced},
        {"free_edges", "Free edges",
         "The edges that reflect, as a free surface does. The others absorb. By default the top of "
         "a section, and all edges of shapes alone.",
         bind::choices(options.free_edges, {"top", "bottom", "left", "right", "all", "none"}),
         advanced},
    };
}

Parameters source_parameters(ElasticWavesOptions& options) {
    return {
        {"source", "Source",
         "A distance and a height, or a place on the map with its CRS. A point in the air drops to "
         "the surface.",
         bind::point(options.source)},
        {"sources", "Sources",
         "Points, or lines that are arrays. Their fields may give a depth, a factor amplitude, and "
         "a delay in seconds.",
         bind::points_input(options.sources, {"point", "line"})},
        {"source_type", "Type of source",
         "A moment is slip on a fault. A plane wave rises from the bottom, and needs no place.",
         bind::choice(options.source_type, {"force", "explosion", "moment", "plane_p", "plane_s"})},
        {"frequency", "Frequency",
         "The wavelet's, to which the losses are tuned too. Only a table needs none.",
         bind::number(options.frequency, "Hz", {1e-3, 1e10})},
        {"wavelet", "Wavelet",
         "The pulses peak after 1.5 periods. A burst is a sine under a Hann window.",
         bind_wavelet(options)},
        {"direction", "Direction", "Of a force, or of a moment's slip, clockwise from up.",
         bind::number(options.direction, "degrees", {-360, 360}), advanced},
        {"moment_tensor", "Moment tensor",
         "Its xx, zz and xz, as factors on the amplitude, in place of a direction.",
         bind::numbers(options.moment_tensor, {-1e6, 1e6}), advanced},
        {"amplitude", "Amplitude",
         "A force in N/m, a moment rate per metre in N/s, or a plane wave's velocity in m/s.",
         bind::number(options.amplitude, "", {1e-15, 1e15}), advanced},
        {"wavelet_table", "Wavelet as a table",
         "Its columns time, in seconds, and amplitude, which is linear between the rows.",
         bind::table_input(options.wavelet_table), advanced},
        {"cycles", "Cycles of a burst", "More give a narrower band.",
         bind::number(options.cycles, "", {1, 1000}), advanced},
        {"elements", "Elements of an array",
         "On each line of the sources, from end to end. By default, half a wavelength apart.",
         bind::integer(options.elements, "", {1, 10'000})},
        {"steer", "Steering angle", "From the array's normal, towards its last element.",
         bind::number(options.steer, "degrees", {-89, 89})},
        {"focus", "Focus", "The distance and the height that all elements' waves reach together.",
         bind::point(options.focus)},
        {"array_wave", "Wave to steer or focus", "Its speed is that at the array's middle.",
         bind::choice(options.array_wave, {"p", "s"}), advanced},
        {"shots", "Shots",
         "The sources fire together, or each in a run of its own, as for a B-scan, a survey or a "
         "full matrix capture.",
         bind::choice(options.shots, {"together", "each"})},
    };
}

Parameters recording_parameters(ElasticWavesOptions& options) {
    return {
        {"receivers", "Receivers",
         "Points or lines, placed as the sources are. By default the sources listen.",
         bind::points_input(options.receivers, {"point", "line"})},
        {"spacing", "Spacing of receivers", "Along their lines. By default, half a wavelength.",
         bind::number(options.spacing, "", lengths)},
        {"record", "Fields to record",
         "Velocities in m/s, with z up; the pressure and the stresses in Pa; the velocity's "
         "divergence and curl in 1/s.",
         bind::choices(options.record, {field_names.begin(), field_names.end()}), advanced},
        {"duration", "Duration",
         "By default, until the slower waves have crossed the section, and in a part have come "
         "back.",
         bind::number(options.duration, "s", durations)},
        {"sample_interval", "Sample interval",
         "Of the traces. The time step divides it. By default, about 40 samples a period.",
         bind::number(options.sample_interval, "s", durations), advanced},
        {"snapshot_interval", "Time between snapshots", "By default, as long as gives 24.",
         bind::number(options.snapshot_interval, "s", durations), advanced},
        {"threshold", "Threshold of an arrival", "As a share of each cell's own peak velocity.",
         bind::number(options.threshold, "", {1e-4, 0.99}), advanced},
    };
}

Parameters output_parameters(ElasticWavesOptions& options) {
    Binding traces = bind::table_output(options.traces);
    traces.choices = {"sgy", "segy"};
    return {
        {"output", "Peak velocity", "The greatest speed of the ground in each cell, in any shot.",
         bind::raster_output(options.output, "m/s", styles::wave_field), Presence::required},
        {"traces", "Traces",
         "A table of the time, and of each receiver's fields in each shot. A name that ends in "
         ".sgy gives SEG-Y.",
         traces},
        {"plot", "Plot of the traces",
         "Those of the first shot, or each source's own if they fire in turn.",
         bind::plot_output(options.plot)},
        {"snapshots", "Snapshots",
         "The speed at even times of the first shot, as bands that play in the temporal "
         "controller, one a second.",
         bind::raster_output(options.snapshots, "m/s", styles::wave_field)},
        {"beam", "Beam", "The energy that has passed through each cell, in all shots.",
         bind::raster_output(options.beam, "J/m2", styles::wave_field)},
        {"arrival_time", "Arrival time",
         "When the speed first passes the threshold. It takes a second run.",
         bind::raster_output(options.arrival_time, "s", styles::arrival)},
        {"receiver_peaks", "Peaks at the receivers",
         "Points on the map if the section keeps its line, with their peak velocity and a plane "
         "wave's amplification.",
         bind::layer_output(options.receiver_peaks, Geometry::point, styles::receiver_peaks)},
        resume_parameter(options),
    };
}

}  // namespace
}  // namespace waves

Declaration declare(ElasticWavesOptions& options) {
    Parameters own;
    for (const auto part : {waves::medium_parameters, waves::source_parameters,
                            waves::recording_parameters, waves::output_parameters}) {
        std::ranges::move(part(options), std::back_inserter(own));
    }
    return {
        .name = "elastic_waves",
        .label = "Elastic waves",
        .group = std::string(waves::tool_group),
        .summary =
            "Simulates seismic or ultrasonic waves through a section of the ground or of a part.",
        .help =
            "It is two-dimensional, so every source is a line across the section: body waves fall "
            "with the root of the distance, and surface waves not at all. Peaks compare places. "
            "They do not predict the mm/s of a blast.",
        .tags = {"seismic", "ultrasound", "earthquake", "site amplification", "phased array",
                 "non-destructive testing", "finite differences", "SEG-Y", "vibration"},
        .example = {{"shapes", "part.csv"},
                    {"length_unit", "millimetre"},
                    {"source", "20,20"},
                    {"frequency", "1e6"},
                    {"output", "peak.tif"},
                    {"traces", "traces.csv"}},
        .parameters = with_run_parameters(options, std::move(own)),
        .figures = {{"greatest_velocity", "Greatest velocity (m/s)"},
                    {"cell_metres", "Cell size (m)"},
                    {"cells_per_wavelength", "Cells in the shortest wavelength"},
                    {"time_step", "Time step (s)"},
                    {"sample_seconds", "Sample interval (s)"},
                    {"wave_seconds", "Duration (s)"},
                    {"steps_taken", "Steps taken", true},
                    {"shots_fired", "Shots", true}},
    };
}

}  // namespace terracast
