#include "engine/io/raster/align/resample.hpp"

#include <gdalwarper.h>

#include <array>

#include "engine/io/raster/read/open_raster.hpp"
#include "kernels/core/cutting.hpp"

namespace terracast::io {

namespace {

struct Resampler {
    const ValueReader& reader;
    const Georeference& onto;
    Resampling resampling;
    const Warn& warn;
    Progress& progress;

    /// Fills what `square` has in common with `part`. Halves it until its source is small.
    void fill(Window square, Window part, GridView<double> result) const {
        if (overlap(square, part).empty()) return;
        constexpr std::int64_t most_cells = 1 << 22;
        // Interpolation reaches one cell of whichever grid is coarser.
        const Georeference around = onto.part(overlap(square.grown(1), onto.window()));
        if (square.size() > 1 && reader.cells_under(around) > most_cells) {
            const Tiling quarters{square, divide_up(square.cols, 2), divide_up(square.rows, 2)};
            for (int index = 0; index < quarters.size(); ++index) {
                fill(quarters[index], part, result);
            }
            return;
        }
        Grid<double> cells(square.cols, square.rows, nodata);
        for (const auto& [side, touched] : reader.sides_under(around)) {
            const Window source = overlap(touched.grown(2), side.window());
            if (!touched.empty()) warp(side, source, square, cells);
        }
        const Window common = overlap(square, part);
        paste(cut_out(std::as_const(cells).view(), square, common).view(), common, result,
              {part.col, part.row, result.cols, part.rows});
    }

    void warp(const Georeference& from, Window source, Window square,
              const Grid<double>& cells) const {
        check_amount(reader.name(), source, 1 << 26);
        Grid<double> values(source.cols, source.rows);
        reader.read_into(source, values.view().data, source.cols, warn, progress);
        const GdalScope gdal;
        const bool is_one_plane = !onto.crs || from.crs.same_plane_as(onto.crs);
        const auto dataset = [&](const Grid<double>& grid, const Georeference& place,
                                 Window window) {
            return dataset_on({.cells = grid.view(),
                               .transform = place.transform.starting_at(window),
                               .crs = is_one_plane ? "" : place.crs.wkt(),
                               .nodata = nodata});
        };
        // GDAL would widen its bilinear kernel by the ratio of the two windows' sides.
        const std::unique_ptr<GDALWarpOptions, decltype(&GDALDestroyWarpOptions)> options(
            GDALCreateWarpOptions(), GDALDestroyWarpOptions);
        for (const char* const key : {"XSCALE", "YSCALE"}) {
            options->papszWarpOptions = CSLSetNameValue(options->papszWarpOptions, key, "1");
        }
        constexpr std::array methods{GRA_NearestNeighbour, GRA_Bilinear, GRA_Average, GRA_Sum};
        if (GDALReprojectImage(dataset(values, from, source).get(), nullptr,
                               dataset(cells, onto, square).get(), nullptr,
                               methods.at(static_cast<std::size_t>(resampling)), 0,
                               /*dfMaxError=*/0, nullptr, nullptr, options.get()) != CE_None) {
            throw InputError("{} cannot be aligned with the grid: {}", reader.name(), gdal.error());
        }
    }
};

}  // namespace

std::optional<Window> lined_up(const ValueReader& reader, const Georeference& onto) {
    const Georeference& from = reader.georeference();
    if (!from.is_placed || !onto.is_placed) return onto.window();
    return !onto.crs || from.crs.same_plane_as(onto.crs) ? from.place_of(onto) : std::nullopt;
}

void read_resampled(const ValueReader& reader, const Georeference& onto, Resampling resampling,
                    Window part, double* first, int stride, const Warn& warn, Progress& progress) {
    const GridView<double> result{first, stride, part.rows};
    const std::optional<Window> place = lined_up(reader, onto);
    const Window wanted =
        place ? Window{place->col + part.col, place->row + part.row, part.cols, part.rows} : part;
    const Window there = overlap(wanted, reader.georeference().window());
    // Degrees that line up may also lie 360 away, which the warp finds.
    if (place && (there == wanted || !onto.crs.is_geographic())) {
        for (int row = 0; row < part.rows && there != wanted; ++row) {
            std::fill_n(result.row(row), part.cols, nodata);
        }
        if (there.empty()) return;
        const Window local = wanted.local(there);
        return reader.read_into(there, &result[{local.col, local.row}], stride, warn, progress);
    }
    // The warper's rounding depends on the window that it fills, so fixed windows are used.
    const Resampler resampler{reader, onto, place ? Resampling::nearest : resampling, warn,
                              progress};
    const Tiling squares{onto.window(), 512, 256};
    for (int index = 0; index < squares.size(); ++index) {
        resampler.fill(squares[index], part, result);
    }
}

}  // namespace terracast::io
