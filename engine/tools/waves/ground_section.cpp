#include "engine/tools/waves/ground_section.hpp"

#include "engine/catalogue/bindings.hpp"
#include "engine/execution/executors/executor.hpp"
#include "engine/execution/executors/tiles.hpp"
#include "engine/tools/waves/rounding.hpp"
#include "engine/tools/waves/stations.hpp"
#include "engine/tools/waves/strata.hpp"
#include "resources/styles.hpp"

namespace terracast {

namespace waves {
namespace {

constexpr std::array<std::pair<const char*, float Material::*>, 4> section_bands{
    {{"vp", &Material::vp},
     {"vs", &Material::vs},
     {"density", &Material::density},
     {"q", &Material::q}}};

/// The ground under each column of a section.
struct Columns {
    double size = 0;
    std::vector<float> ground;
    std::vector<Strata::Layer> layers;
    double water_level = nodata;

    Material at(int col, double height) const {
        if (height > ground[col]) {
            return height < water_level ? Materials::built_in("water").value_or(Material{})
                                        : Material{};
        }
        return std::ranges::find_if(
                   layers, [&](const Strata::Layer& layer) { return height > layer.base[col]; })
            ->material;
    }
};

Columns columns_of(double size, const GroundSectionOptions& options, const SectionLine& line,
                   const io::InputGrid& inputs, Strata& strata, Progress& progress) {
    Columns columns{.size = size, .water_level = options.water_level.value_or(nodata)};
    const double count = std::round(line.length() / columns.size);
    if (count < 1 || count > max_grid_side) {
        throw InputError(
            "`line` is {:.6g} m long, which gives {:.0f} cells. The limit is 1 to {}, so change "
            "`cell_size`.",
            line.length(), count, max_grid_side);
    }
    std::vector<Coordinates> places(static_cast<std::size_t>(count));
    for (double col = 0.5; Coordinates& place : places) place = line.place_at(columns.size * col++);
    columns.ground = heights_at(inputs.dem(), places, inputs.grid().crs, progress);
    const auto gap =
        std::ranges::find_if(columns.ground, [](float height) { return std::isnan(height); });
    if (gap != columns.ground.end()) {
        const auto col = gap - columns.ground.begin();
        throw InputError(
            "`line` lies off the DEM or on its nodata after {:.6g} m, at {:.9g}, {:.9g}. Shorten "
            "the line, or fill the DEM's voids.",
            columns.size * static_cast<double>(col), places[col].x, places[col].y);
    }
    columns.layers = strata.under(columns.ground, places, progress);
    return columns;
}

/// Of the layer that is thinnest where it is thickest.
double least_thickness_in(const Columns& columns) {
    double least = HUGE_VAL;
    for (const std::vector<float>* top = &columns.ground;
         const Strata::Layer& layer : columns.layers) {
        double greatest = 0;
        for (std::size_t col = 0; col < top->size(); ++col) {
            greatest = std::max<double>(greatest, (*top)[col] - layer.base[col]);
        }
        if (greatest > 0) least = std::min(least, greatest);
        top = &layer.base;
    }
    return least;
}

/// A layer's thickness sets its resonance, so the usual cells follow the thinnest.
Columns fitting_columns(const GroundSectionOptions& options, const SectionLine& line,
                        const io::InputGrid& inputs, Strata& strata, Progress& progress) {
    Columns columns =
        columns_of(options.cell_size.value_or(round_number_below(line.length() / 1000)), options,
                   line, inputs, strata, progress);
    const double thinnest = least_thickness_in(columns);
    if (std::isinf(thinnest)) return columns;
    const double wanted = round_number_below(thinnest / 8);
    if (!options.cell_size && wanted < columns.size) {
        if (line.length() / wanted > 20'000) {
            throw InputError(
                "A layer of {:.3g} m needs cells of {:g} m, which along {:.0f} m are very many. "
                "Take a shorter `line`, or set `cell_size` and `depth` yourself.",
                thinnest, wanted, line.length());
        }
        return columns_of(wanted, options, line, inputs, strata, progress);
    }
    if (thinnest < 3.99 * columns.size) {
        inputs.context().warn(
            fmt::format("A layer of {:.3g} m has under 4 cells, so the section gives it another "
                        "thickness, or none. Set `cell_size` to {:g}.",
                        thinnest, wanted));
    }
    return columns;
}

Georeference section_grid_of(const Columns& columns, double depth) {
    const auto [lowest, highest] = std::ranges::minmax(columns.ground);
    const double top = std::ceil(std::fmax(highest, columns.water_level) / columns.size);
    const double rows = top - std::floor((lowest - depth) / columns.size);
    if (rows > max_grid_side) {
        throw InputError(
            "The section would have {:.0f} rows, and the limit is {}. Raise `cell_size`, or lower "
            "`depth`.",
            rows, max_grid_side);
    }
    return {static_cast<int>(columns.ground.size()),
            static_cast<int>(rows),
            {0, columns.size, 0, top * columns.size, 0, -columns.size},
            Crs::parse("local", "crs")};
}

void write_section(const Columns& columns, const Georeference& grid, int bands,
                   io::RasterSink& sink, Progress& progress) {
    const Tiling pieces{grid.window(), 8 * block_side, block_side};
    progress.expect(pieces.size());
    for (int index = 0; index < pieces.size(); ++index, progress.advance()) {
        const Window piece = pieces[index];
        Grid<float> values(piece.cols, piece.rows);
        for (int band = 0; band < bands; ++band) {
            const auto member = section_bands.at(band).second;
            for_each_cell(values.view(), piece, [&](Cell cell, float& value) {
                const Material material = columns.at(cell.col, grid.centre_of(cell).y);
                value = material.is_void() || (member == &Material::q && material.q == 0)
                            ? nodata
                            : material.*member;
            });
            sink.put(band, piece, std::as_const(values).view(), progress);
        }
    }
}

Features section_points_of(std::vector<Station> stations, const Columns& columns,
                           const Georeference& grid) {
    for (Station& station : stations) {
        const double col = std::clamp(station.x / columns.size - 0.5, 0.0, grid.cols - 1.0);
        const auto first = static_cast<int>(col);
        const double ground = std::lerp<double>(
            columns.ground[first], columns.ground[std::min(first + 1, grid.cols - 1)], col - first);
        if (!std::isnan(station.depth)) station.z = ground - station.depth;
        if (!(station.z <= std::fmax(ground, columns.water_level))) station.z = ground;
    }
    return {
        {{"name", values_of(stations, &Station::name)},
         {"distance", values_of(stations, &Station::x)},
         {"height", values_of(stations, &Station::z)},
         {"offset", values_of(stations, &Station::offset)}},
        values_of(stations, [](const Station& each) { return io::Shape::point({each.x, each.z}); }),
        grid.crs.wkt(),
        Geometry::point};
}

}  // namespace
}  // namespace waves

Declaration declare(GroundSectionOptions& options) {
    Parameters parameters = with_dem_parameters(
        options,
        {
            {"line", "Line",
             "One line on the map, which may bend. The section runs from its first point.",
             bind::layer_input(options.line, {"line"}), Presence::required},
            {"depth", "Depth",
             "Below the lowest ground on the line. By default, a quarter of the line's length.",
             bind::number(options.depth, "m", {1e-3, 1e6})},
            {"cell_size", "Cell size",
             "By default, about a thousandth of the line, and at most an eighth of any layer. "
             "Waves need a fiftieth of the slowest "
             "speed over their frequency.",
             bind::number(options.cell_size, "m", {1e-4, 1e4})},
            {"layers", "Layers",
             "A table from the top down: a material, or its vp, vs, density and q; and a "
             "thickness, or a base that is an elevation or a raster's path. Rock lies below the "
             "last that has one.",
             bind::table_input(options.layers)},
            {"water_level", "Water level", "The elevation up to which water lies on the ground.",
             bind::number(options.water_level, "m", {-12'000, 9000})},
            {"points", "Points", "Places on the map to find in the section.",
             bind::points_input(options.points)},
            {"output", "Section",
             "A raster of distance and height, with the bands vp and vs in m/s, density in kg/m3, "
             "and q if any layer has losses.",
             bind::raster_output(options.output, "", styles::section), Presence::required},
            {"section_points", "Points in the section",
             "With their distance along the line, their height, and their offset from it.",
             bind::layer_output(options.section_points, Geometry::point, styles::stations)},
        });
    // The line sets the extent.
    std::erase_if(parameters, [](const Parameter& each) { return each.key == "extent"; });
    return {
        .name = "ground_section",
        .label = "Ground section",
        .group = std::string(waves::tool_group),
        .summary =
            "Cuts a vertical section of the ground along a line, with layers of soil, rock and "
            "water, for elastic waves.",
        .help =
            "The built-in materials are usual values. Those of a real site differ severalfold, and "
            "set the result.",
        .tags = {"profile", "cross section", "seismic", "geology", "layers", "velocity model"},
        .example = {{"input", "hill.tif"}, {"line", "line.csv"}, {"output", "section.tif"}},
        .parameters = std::move(parameters),
        .figures = {{"length_m", "Length (m)"},
                    {"lowest_ground", "Lowest ground (m)"},
                    {"highest_ground", "Highest ground (m)"},
                    {"cell_metres", "Cell size (m)"}},
    };
}

Summary ground_section(GroundSectionOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    if (static_cast<bool>(options.points) != static_cast<bool>(options.section_points)) {
        throw InputError("`points` and the output `section_points` go together.");
    }
    const io::InputGrid inputs(options.input, run.inputs());
    const auto line =
        waves::SectionLine::of(inputs.read_features(options.line, "line"), inputs.grid());
    waves::Strata strata(options.layers, inputs);
    if (std::abs(inputs.dem().metres_per_unit()) != 1 &&
        (options.water_level || options.points || !options.layers.empty())) {
        run.warn()(
            "The DEM's heights are not in metres, but `water_level`, `layers` and the heights of "
            "`points` are taken to be.");
    }
    waves::Columns columns;
    run.read([&](Progress& progress) {
        columns = waves::fitting_columns(options, line, inputs, strata, progress);
    });
    const Georeference grid =
        waves::section_grid_of(columns, options.depth.value_or(line.length() / 4));
    std::vector<waves::Station> stations;
    if (options.points) {
        stations =
            waves::read_stations(options.points, "points", {grid, &line, true}, {}, run.inputs());
    }

    const int bands = strata.has_losses() ? 4 : 3;
    Executor executor(
        run, {.reach = grid.window(),
              .results = grid.window(),
              .bands = bands,
              .returned_bytes =
                  options.output.in_memory ? sizeof(float) * bands * grid.window().size() : 0,
              .to_shrink = "raise `cell_size`"});
    run.add_metadata(line.metadata());
    std::vector<io::BandLabel> labels;
    for (const auto& [name, member] : std::span(waves::section_bands).first(bands)) {
        labels.push_back({name});
    }
    io::RasterSink* const sink = run.begin(options.output, grid, labels);
    executor.compute_on_cpu([&](Progress& progress) {
        if (sink != nullptr) waves::write_section(columns, grid, bands, *sink, progress);
    });
    return run.finish([&](Progress& /*progress*/) -> Results {
        const auto [lowest, highest] = std::ranges::minmax(columns.ground);
        return {{{options.section_points, waves::section_points_of(stations, columns, grid)}},
                {{"length_m", line.length()},
                 {"lowest_ground", lowest},
                 {"highest_ground", highest},
                 {"cell_metres", columns.size}}};
    });
}

}  // namespace terracast
