#include "tests/support/large_airport.hpp"

#include <fmt/format.h>

#include "engine/io/files/paths.hpp"
#include "engine/io/raster/write/raster_writer.hpp"
#include "tests/support/risk_runs.hpp"
#include "tests/support/terrains.hpp"

namespace terracast::test {

namespace {

using kernels::Leg;
using kernels::Vector2;

struct Strip {
    std::array<const char*, 2> names;
    std::array<Vector2, 2> ends;
};

/// From OurAirports, in EPSG:28992.
constexpr auto strips = std::to_array<Strip>({
    {{"04", "22"}, {{{113819, 479330}, {115164, 480832}}}},
    {{"06", "24"}, {{{110433, 477968}, {113417, 479800}}}},
    {{"09", "27"}, {{{111303, 481154}, {114750, 481325}}}},
    {{"18C", "36C"}, {{{110887, 482805}, {110685, 479513}}}},
    {{"18L", "36R"}, {{{113599, 481657}, {113392, 478265}}}},
    {{"18R", "36L"}, {{{109004, 486304}, {108758, 482512}}}},
});
constexpr Bounds area{84'000, 140'000, 454'000, 510'000};
constexpr int study_side = 2240;

/// Routes take the twelve directions in turn, and then the two phases.
struct Use {
    const char* runway;
    Vector2 start;
    Vector2 end;
    bool is_landing;

    explicit Use(int route)
        : runway(strips.at(route / 2 % 6).names.at(route % 2)),
          start(strips.at(route / 2 % 6).ends.at(route % 2)),
          end(strips.at(route / 2 % 6).ends.at(1 - route % 2)),
          is_landing(route / 12 % 2 == 1) {}
};

std::string text_of(Vector2 at) { return fmt::format("{:.3f} {:.3f}", at.x, at.y); }

std::string route_of(const Use& use, int segments, Dice& dice) {
    const Vector2 from = use.is_landing ? use.start : use.end;
    Pilot pilot(from, angle_between({1, 0}, from - (use.is_landing ? use.end : use.start)));
    const bool is_track = segments > 20;
    for (int pair = 0; pair < 10; ++pair) {
        const int pieces = is_track ? segments / 20 : 0;
        pilot.arc(1e5, dice.between(0.01, 0.025), pieces);
        pilot.arc(dice.between(2000, 5000), dice.between(-0.6, 0.6), pieces);
    }
    const std::vector<Leg> legs = pilot.path().legs;
    std::string wkt = is_track ? "LINESTRING(" + text_of(from) : "COMPOUNDCURVE(";
    for (std::size_t index = 0; const Leg& leg : legs) {
        if (is_track) {
            wkt += "," + text_of(leg.to + Vector2{dice.between(-1, 1), dice.between(-1, 1)});
        } else if (index++ % 2 == 0) {
            wkt += fmt::format("({},{}),", text_of(leg.from), text_of(leg.to));
        } else {
            wkt +=
                fmt::format("CIRCULARSTRING({},{},{}){}", text_of(leg.from), text_of(leg.at(0.5)),
                            text_of(leg.to), index < legs.size() ? "," : "");
        }
    }
    return wkt + ")";
}

template <class Value>
void write_raster(const std::string& path, Value value) {
    const Grid<float> cells = terrain_from(study_side, study_side, value);
    const Georeference grid{study_side,
                            study_side,
                            {area.x_min, 25, 0, area.y_max, 0, -25},
                            Crs::parse("EPSG:28992", "crs")};
    Progress progress;
    io::RasterWriter(path, "output", {}, 2)
        .write(path, io::PartialRaster::of(cells, nodata, grid, grid.window(), grid.window()), {},
               progress, {});
}

void write_rasters(const std::string& folder, Dice& dice) {
    // Patches of 400 m. Two in five are lived in, a few of them densely.
    constexpr int patch = 16;
    const Grid<float> setup = terrain_from(study_side / patch, study_side / patch,
                                           [&](int, int) { return dice.between(0, 1); });
    const auto at = [&](int col, int row) { return setup[{col / patch, row / patch}]; };
    write_raster(io::joined(folder, "terrain.tif"),
                 [&](int col, int row) { return 1 + std::floor(3.999 * at(col, row)); });
    for (const char* const name : {"day.tif", "night.tif"}) {
        write_raster(io::joined(folder, name), [&](int col, int row) {
            return at(col, row) < 0.6 ? 0 : dice.between(0, 4 + 40 * std::pow(at(col, row), 30));
        });
    }
}

}  // namespace

void write_large_airport(const std::string& folder, AirportSize size) {
    Dice dice(2013);
    std::string runways = "runway,WKT\n";
    for (int index = 0; index < 12; ++index) {
        const Use use(index);
        runways += fmt::format("{},\"LINESTRING({},{})\"\n", use.runway, text_of(use.start),
                               text_of(use.end));
    }
    std::string routes = "route,WKT\n";
    for (int route = 0; route < size.routes; ++route) {
        routes += fmt::format("R{},\"{}\"\n", route, route_of(Use(route), size.segments, dice));
    }
    std::string traffic = "runway,route,phase,category,generation,mtow_kg,movements,period\n";
    for (int row = 0; row < size.rows; ++row) {
        const int route = row % size.routes;
        traffic +=
            fmt::format("{},R{},{},pax,{},{:.0f},{},{}\n", Use(route).runway, route,
                        Use(route).is_landing ? "landing" : "takeoff", 3 - dice.below(10) / 8,
                        6000 * std::pow(400.0 / 6, dice.below(120) / 119.0), 1 + dice.below(200),
                        dice.below(4) == 0 ? "night" : "day");
    }
    io::write_text(io::joined(folder, "runways.csv"), runways);
    io::write_text(io::joined(folder, "routes.csv"), routes);
    io::write_text(io::joined(folder, "traffic.csv"), traffic);
    for (const char* const name : {"runways.prj", "routes.prj"}) {
        io::write_text(io::joined(folder, name), "EPSG:28992");
    }
    io::write_text(io::joined(folder, "consequences.toml"), R"(format_version = 1
name = "made up"
[[consequences]]
aircraft = "heavy"
a = [100, 92, 83, 70]
b = 0
lethality = 0.278
)");
    write_rasters(folder, dice);
}

RiskOptions large_airport_in(const std::string& folder, double cell_size) {
    RiskOptions options;
    options.runways = io::joined(folder, "runways.csv");
    options.routes = io::joined(folder, "routes.csv");
    options.traffic = {io::joined(folder, "traffic.csv")};
    options.location_model = {"illustrative"};
    options.rates = {"schiphol_2014"};
    options.consequences = {io::joined(folder, "consequences.toml")};
    options.terrain.path = io::joined(folder, "terrain.tif");
    options.extent = Extent{area};
    options.cell_size = cell_size;
    return options;
}

}  // namespace terracast::test
