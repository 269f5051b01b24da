#include "tests/fuzz/parsers.hpp"

#include <algorithm>
#include <functional>

#include "engine/catalogue/parse.hpp"
#include "engine/execution/device_choice.hpp"
#include "engine/geodesy/height_unit.hpp"
#include "engine/io/files/paths.hpp"
#include "engine/io/raster/read/text_grid.hpp"
#include "engine/secrets.hpp"
#include "engine/tools/detection/search.hpp"
#include "engine/tools/risk/scenario.hpp"
#include "engine/tools/solar/atmosphere/wavelengths.hpp"
#include "engine/tools/solar/weather/time_shift.hpp"
#include "engine/tools/solar/weather/weather_series.hpp"
#include "engine/tools/visibility/cumulative_viewshed.hpp"
#include "tests/support/rule_runs.hpp"

namespace terracast::test {

namespace {

void ignore(const std::string& /*warning*/) {}

const TableOptions plain_tables;

bool accepts_any(std::initializer_list<std::function<void()>> roles) {
    return std::ranges::count_if(roles, [](const auto& role) {
               try {
                   role();
                   return true;
               } catch (const InputError&) {
                   return false;
               }
           }) > 0;
}

std::string file_of(std::string_view bytes, const std::string& name) {
    std::string path = "/vsimem/" + name;
    io::write_text(path, bytes);
    return path;
}

/// What is recorded in a result must read back as itself.
template <class Parse>
void check_round_trip(std::string_view text, Parse parse) {
    const std::string written = to_text(parse(text));
    try {
        if (to_text(parse(written)) == written) return;
    } catch (const InputError& error) {
        throw std::logic_error(written + " " + error.what());
    }
    throw std::logic_error(written + " reads back as something else");
}

/// What compiles is also run, so that a sanitizer sees any read beyond a plane.
bool rules_text(std::string_view text) {
    const auto run = [&](const char* neighbourhood, std::optional<int> layers, bool as_automaton) {
        const RuleTrial trial{
            .cols = 9, .rows = 4, .layers = layers, .neighbourhood = neighbourhood};
        const rules::CompiledRule compiled =
            as_automaton ? trial.compile(text) : trial.compile_algebra(text);
        double operations = compiled.rule.start.program.most_operations();
        for (const auto& each : compiled.rule.processes) {
            operations += each.program.most_operations();
        }
        if (operations > 1e5 || compiled.rule.reach().layer > 9) return;
        as_automaton ? static_cast<void>(trial.run(compiled))
                     : static_cast<void>(trial.algebra(compiled));
    };
    return accepts_any({
        [&] { run("moore", {}, false); },
        [&] { run("moore", {}, true); },
        [&] { run("hexagonal", {}, true); },
        [&] { run("von_neumann", 2, true); },
        [&] { RuleTrial{.neighbourhood = std::string(text)}.compile_algebra("1"); },
    });
}

bool parameters(std::string_view text) {
    return accepts_any({
        [&] { parse::number(text); },
        [&] {
            without_secrets(source_without_secrets(std::string(text)));
            if (!parse_time(text, DateOrder::day_first)) throw InputError("It is no time.");
        },
        [&] { parse::integer(text); },
        [&] { parse::flag(text); },
        [&] { check_round_trip(text, parse::point); },
        [&] { parse::extent(text); },
        [&] { parse::points(text); },
        [&] { check_round_trip(text, parse::time); },
        [&] { parse::utc_offset(text); },
        [&] { parse::value_ranges(text); },
        [&] { solar::parse_wavelengths({std::string(text)}).front().weights(); },
        [&] { const DeviceChoice choice{std::string(text)}; },
        [&] {
            if (!metres_in(text)) throw InputError("It is no unit.");
        },
    });
}

/// Through a tool, so that their settings are used as well.
bool points(std::string_view bytes) {
    static const Grid<float> ground(12, 10, 5);
    CumulativeViewshedOptions options;
    options.input.raster = {.cells = ground.view(), .transform = {0, 10, 0, 100, 0, -10}};
    options.input.crs = "local";
    options.observers.path = file_of(bytes, "points.csv");
    options.output.in_memory = true;
    options.areas.in_memory = true;
    options.device = "cpu";
    options.threads = 1;
    return accepts_any({[&] { cumulative_viewshed(options); }});
}

/// Esri's ASCII grids, and lines of x, y and z.
bool grids(std::string_view bytes) {
    Progress progress;
    const std::string path = file_of(bytes, "grid");
    const io::GdalScope gdal;
    const std::array<const char*, 3> drivers{"AAIGrid", "GRASSASCIIGrid", nullptr};
    const GDALDatasetUniquePtr grid(
        GDALDataset::Open(path.c_str(), GDAL_OF_RASTER, drivers.data()));
    if (grid) return accepts_any({[&] { io::check_ascii_grid(*grid, "grid", progress); }});
    return accepts_any({[&] { io::grid_from_xyz(path, "grid", progress); }});
}

bool weather(std::string_view bytes) {
    const auto read_as = [&](const std::string& name) {
        Progress progress;
        solar::Weather read =
            solar::read_weather(file_of(bytes, name), {}, 1, {plain_tables, ignore, progress});
        solar::correct_time_shift(read, read.place.value_or(Coordinates{}), ignore, progress);
        const double first = read.readings.front().start;
        const solar::WeatherSeries series(std::move(read));
        for (const double instant : {-3e10, 0.0, first, 1'718'971'200.0, 3e10}) {
            const solar::Reading found = series.at(instant);
            if (found.start <= instant && instant < found.end) continue;
            throw std::logic_error("A reading does not hold the instant that it was found for.");
        }
    };
    return accepts_any({[&] { read_as("weather.csv"); }, [&] { read_as("weather.epw"); }});
}

const RiskOptions& plain_airport() {
    static const RiskOptions plain = [] {
        RiskOptions options;
        options.runways =
            file_of("runway,WKT\n09,\"LINESTRING(153000 463000,155000 463000)\"\n", "runways.csv");
        options.routes =
            file_of("route,WKT\nnorth,\"LINESTRING(155000 463000,156000 464000)\"\n", "routes.csv");
        options.traffic = {
            file_of("runway,route,phase,category,generation,mtow_kg,movements\n09,north,takeoff,"
                    "pax,3,70000,50\n",
                    "traffic.csv")};
        options.location_model = {"illustrative"};
        options.crs = "EPSG:28992";
        return options;
    }();
    return plain;
}

/// The bytes stand in for one table after another. The rest is laid out once, which is slow.
bool airport(std::string_view bytes) {
    Progress progress;
    const io::InputContext tables{plain_tables, ignore, progress};
    static const risk::Scenario plain(plain_airport(), tables);
    RiskOptions options = plain_airport();
    const std::string path = options.runways = file_of(bytes, "table.csv");
    return accepts_any({[&] { const risk::Airport read(options, tables); },
                        [&] { const risk::Routes read(path, plain.airport, tables); },
                        [&] {
                            risk::FaultList faults;
                            risk::read_traffic(path, plain.airport, plain.routes, {}, tables,
                                               faults);
                            faults.throw_if_any();
                        },
                        [&] { risk::AircraftTypes::read(path, tables); }});
}

bool model(std::string_view bytes) {
    const std::string path = file_of(bytes, "model.toml");
    const auto use_as = [&](std::vector<std::string> RiskOptions::* role) {
        RiskOptions options = plain_airport();
        options.*role = {path};
        Progress progress;
        const risk::Scenario scenario(options, {options, ignore, progress});
    };
    return accepts_any({[&] { risk::read_model(path, "rates", {}); }}) &&
           accepts_any({[&] { use_as(&RiskOptions::rates); },
                        [&] { use_as(&RiskOptions::consequences); },
                        [&] { use_as(&RiskOptions::location_model); }});
}

/// What is accepted is also run, so that a sanitizer sees any read beyond a patch.
bool cascade(std::string_view bytes) {
    return accepts_any({[&] {
        using namespace detection;
        const Detector detector = parse_detector(std::string(bytes), "cascade");
        const Cell size{detector.cascade.window.col + 9, detector.cascade.window.row + 5};
        const Window all{0, 0, size.col, size.row};
        Pixels pixels{{size, all, detector.cascade.channels}};
        for (unsigned count = 0; std::uint8_t& pixel : pixels.image.cells.view().cells()) {
            pixel = static_cast<std::uint8_t>(++count * 0x9e3779b9 >> 24);
        }
        Progress progress;
        const Sweep sweep{levels_for(detector.cascade.window, size, 1.2, 0, 1000)};
        objects_of(
            search(detector.cascade, sweep, {all, std::move(pixels), 2}, {}, progress).windows,
            detector, usual_overlap, progress);
    }});
}

}  // namespace

const std::map<std::string, Parser>& parsers() {
    static const std::map<std::string, Parser> all{
        {"airport", airport},  {"cascade", cascade},       {"grids", grids},
        {"model", model},      {"parameters", parameters}, {"points", points},
        {"rules", rules_text}, {"weather", weather}};
    return all;
}

}  // namespace terracast::test
