// A program as users of 0.1.0 write it. It must compile, link and succeed with every later release,
// so add to it and change nothing.
#include <iostream>
#include <terracast/terracast.hpp>

namespace {

using terracast::Point;
using terracast::Raster;
using terracast::Summary;

constexpr int side = 40;

void expect(bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
}

Raster raster_of(const std::vector<float>& cells) {
    return {.cells = terracast::GridView<const float>{cells.data(), side, side},
            .transform = terracast::GeoTransform::from_gdal({500'000, 10, 0, 5'000'000, 0, -10}),
            .crs = "EPSG:32633"};
}

template <class Options>
Options on(const Raster& dem) {
    Options options;
    options.input.raster = dem;
    options.input.z_unit = terracast::HeightUnit::metre;
    options.output.in_memory = true;
    options.device = "cpu";
    return options;
}

template <class Error, class Call>
bool throws(Call call) {
    try {
        call();
    } catch (const Error&) {
        return true;
    }
    return false;
}

void look(const Raster& plain) {
    auto options = on<terracast::ViewshedOptions>(plain);
    options.observer = Point{.at = {.x = 500'105, .y = 4'999'895}, .crs = "EPSG:32633"};
    options.extent = terracast::Extent{.bounds = {500'000, 500'200, 4'999'800, 5'000'000}};
    const Summary summary = terracast::viewshed(options);
    const auto& seen = std::get<Raster>(summary.outputs.at("output"));
    const auto cells = std::get<terracast::GridView<const std::uint8_t>>(seen.cells);
    expect(cells.cols == 20 && cells.rows == 20 && cells.data[0] == 1, "the viewshed");
    expect(summary.figures.at("seen_cells") == 400, "its figure");
    expect(summary.device == "cpu" && summary.warnings.empty() && !summary.caveat && !summary.parts,
           "its summary");
    expect(summary.seconds.read + summary.seconds.compute + summary.seconds.write > 0, "its times");

    terracast::SceneryOptions scenery;
    scenery.input.raster = plain;
    terracast::ViewshedOptions again;
    again.observer = options.observer;
    again.output.in_memory = true;
    expect(terracast::PreparedDem(scenery).viewshed(again).figures.at("seen_cells") == side * side,
           "the prepared DEM");
}

void draw_lines(const Raster& plain) {
    auto options = on<terracast::IntervisibilityOptions>(plain);
    options.observers.points = {Point{{500'005, 4'999'995}}, Point{{500'305, 4'999'995}}};
    const Summary summary = terracast::intervisibility(options);
    int found = 0;
    for (const terracast::Column& column :
         std::get<terracast::Table>(summary.outputs.at("output"))) {
        if (column.name == "seen") found += std::get<std::vector<int>>(column.values).at(0);
    }
    expect(found == 1, "the table of lines");

    options.observers.points.back().crs = "EPSG:4326";
    expect(throws<terracast::InputError>([&] { terracast::intervisibility(options); }),
           "points in two CRSs");
}

void shine(const Raster& plain) {
    auto options = on<terracast::IrradiationOptions>(plain);
    options.start = terracast::Time::parse("2024-06-01T00:00+01:00");
    options.end = terracast::Time::parse("2024-06-03T00:00+01:00");
    options.interval = terracast::Interval::day;
    const Summary summary = terracast::irradiation(options);
    expect(std::get<Raster>(summary.outputs.at("output")).bands.size() == 2, "a band a day");

    const terracast::Feedback stop{.progress = [](double) { return false; },
                                   .warn = [](const std::string&) {}};
    expect(throws<terracast::Cancelled>([&] { terracast::irradiation(options, stop); }),
           "a cancel");
}

template <class... Choices>
void name(Choices... /*choices*/) {}

void name_every_choice() {
    using namespace terracast;
    name(Boundary::open, Boundary::wall, Spreading::minimise, Spreading::slope);
    name(Counting::at_least, Counting::more_than);
    name(HeightUnit::metre, HeightUnit::foot, HeightUnit::us_foot);
    name(Interval::total, Interval::month, Interval::day);
    name(ReceiverKind::ground, ReceiverKind::horizontal, ReceiverKind::panel);
    name(ScreeningHeights::absolute, ScreeningHeights::above_ground);
    name(SkyViewDefinition::tilted, SkyViewDefinition::horizontal, SkyViewDefinition::solid_angle);
    name(ViewshedAlgorithm::r3, ViewshedAlgorithm::r2);
    name(WeatherStamp::end, WeatherStamp::middle, WeatherStamp::start);
}

}  // namespace

int main() try {
    const std::vector<float> heights(std::size_t{side} * side, 5);
    const Raster plain = raster_of(heights);
    look(plain);
    draw_lines(plain);
    shine(plain);
    name_every_choice();
    std::cout << terracast::version() << '\n';
} catch (const std::exception& error) {
    std::cerr << "Failed: " << error.what() << '\n';
    return 1;
}
