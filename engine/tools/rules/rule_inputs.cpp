#include "engine/tools/rules/rule_inputs.hpp"

#include "engine/geodesy/ground_frame.hpp"
#include "engine/geodesy/height_unit.hpp"
#include "engine/io/raster/align/align.hpp"
#include "engine/io/raster/align/resample.hpp"
#include "engine/tools/rules/geodetic_planes.hpp"
#include "engine/tools/rules/hexagons.hpp"
#include "engine/tools/rules/neighbourhood.hpp"

namespace terracast::rules {

namespace {

constexpr int usual_side = 512;

char letter_of(std::size_t input) { return static_cast<char>('a' + input); }

std::vector<io::ValueReader> open_all(const RuleOptions& options, const io::InputContext& context) {
    if (options.inputs.size() > most_inputs) {
        throw InputError("`inputs` has {} rasters, and the limit is {}. Stack some as bands.",
                         options.inputs.size(), most_inputs);
    }
    if (!options.inputs.empty() && (options.cols || options.rows)) {
        throw InputError("`cols` and `rows` are for a rule with no `inputs`. Leave them out.");
    }
    std::vector<io::ValueReader> readers;
    for (RasterInput input : options.inputs) {
        input.band = 1;
        if (readers.empty() && !options.corrections.crs.empty()) {
            input.crs = options.corrections.crs;
        }
        std::ranges::copy(options.corrections.nodata, std::back_inserter(input.nodata));
        readers.push_back(
            io::ValueReader::of_image(std::move(input), "inputs", context.warn, context.progress));
        context.note_files(readers.back().files());
    }
    return readers;
}

Georeference bare_grid(const RuleOptions& options) {
    const int cols = options.cols.value_or(options.rows.value_or(usual_side));
    return {.cols = cols, .rows = options.rows.value_or(cols), .is_placed = false};
}

}  // namespace

RuleInputs::RuleInputs(const RuleOptions& options, const io::InputContext& context)
    : options_(&options),
      readers_(open_all(options, context)),
      inputs_(readers_.empty() ? bare_grid(options) : readers_.front().georeference(), context),
      lattice_(is_hexagonal(options) ? hexagons_over(grid()) : grid()) {
    for (io::ValueReader& reader : readers_) {
        const int bands = reader.band_count();
        reader.select_band(bands, context.progress);
        // GDAL tags the fourth of four bands of bytes as alpha, though it may be infrared.
        bands_.push_back(bands -
                         (bands == 2 && reader.label().colour == io::Colour::alpha ? 1 : 0));
        if (&reader != &readers_.front()) check_alignment(reader);
    }
}

void RuleInputs::check_alignment(io::ValueReader& reader) const {
    const Warn& warn = inputs_.context().warn;
    const Georeference& own = reader.georeference();
    const std::string& first = readers_.front().name();
    if (!own.is_placed || !grid().is_placed) {
        const std::string& unplaced = own.is_placed ? first : reader.name();
        if (own.window() != grid().window()) {
            throw InputError(
                "{} is not georeferenced, so all `inputs` must be of one size. {} has {} x {} "
                "cells, and {} has {} x {}.",
                unplaced, first, grid().cols, grid().rows, reader.name(), own.cols, own.rows);
        }
        if (own.is_placed != grid().is_placed) {
            warn(fmt::format("{} is not georeferenced, and is matched cell for cell.", unplaced));
        }
        return;
    }
    reader.match_crs(grid().crs, warn);
    if (reader.cells_under(grid()) == 0) {
        throw InputError("Two of `inputs` do not overlap: {} covers {}, and {} covers {}.", first,
                         grid().describe(), reader.name(), own.describe());
    }
    io::warn_if_partial(reader.name(), own, grid(), warn);
    if (!io::lined_up(reader, grid())) {
        warn(fmt::format("{} is on another grid than {}, and was aligned by `resampling`.",
                         reader.name(), first));
    }
}

std::string RuleInputs::legend() const {
    std::string text;
    for (std::size_t input = 0; input < readers_.size(); ++input) {
        text += fmt::format("{}{} = {}", input > 0 ? ", " : "", letter_of(input),
                            readers_[input].name());
    }
    return text;
}

Setting RuleInputs::setting(bool is_volume) const {
    Setting made{.bands = bands_,
                 .neighbours = neighbours_for(*options_, is_volume),
                 .is_hexagonal = is_hexagonal(*options_),
                 .cells = lattice_.window(),
                 .transform = lattice_.transform};
    if (is_volume) {
        made.layers = bands_.empty() ? 1 : std::ranges::max(bands_);
        if (made.layers == 1) {
            throw InputError("`volume` needs an input with a band for each layer.");
        }
    }
    if (lattice_.crs.is_on_globe()) {
        made.metric.reset();
        if (lattice_.crs.is_geographic()) made.degrees_per_unit = lattice_.crs.degrees_per_unit();
        made.prime_meridian = lattice_.crs.prime_meridian();
    } else if (lattice_.is_placed) {
        made.metric = GroundFrame(lattice_).metric();
    } else {
        made.metric = GroundMetric{{1, 0}, {0, -lattice_.transform.y_per_row}};
    }
    return made;
}

void RuleInputs::warn_of_feet() const {
    for (const io::ValueReader& reader : readers_) {
        const Crs& crs = reader.georeference().crs;
        const double likely = crs.vertical_unit().value_or(crs.horizontal_unit()).metres;
        if (std::abs(metres_in(reader.unit()).value_or(likely)) == 1) continue;
        inputs_.context().warn(
            fmt::format("Distances and cell sizes are in metres, but any heights in {} may not be. "
                        "For feet, multiply them by 0.3048.",
                        reader.name()));
    }
}

void RuleInputs::prepare(const Givens& givens) {
    const Warn& warn = inputs_.context().warn;
    if (givens.uses_metres && grid().is_placed) {
        readers_.front().check_crs(warn);
        warn_of_feet();
    }
    if (!givens.geodetic.empty()) globe_.emplace(lattice_);
    // The first may be there for its grid alone.
    for (int input = 1; input < std::ssize(readers_); ++input) {
        if (std::ranges::count(givens.bands, input, &Givens::Band::input) > 0) continue;
        warn(
            fmt::format("{}, which is {}, is not used.", letter_of(input), readers_[input].name()));
    }
}

std::vector<kernels::rules::Plane> RuleInputs::read(const CompiledRule& compiled,
                                                    const kernels::rules::PlaneShape& shape,
                                                    Window window, io::Edges edges,
                                                    Progress& progress) {
    const Givens& givens = compiled.givens;
    std::vector<kernels::rules::Plane> planes(compiled.rule.planes);
    const int stride = shape.stride();
    const auto cells_of = [&](int index, int layer) {
        if (!planes[index]) {
            planes[index] = kernels::rules::Plane(shape);
            if (window != shape.held() || shape.halo.layer > 0) planes[index].fill_with_nodata();
        }
        return GridView{planes[index].at({window.col, window.row}, layer), stride, window.rows};
    };
    for (const auto& [index, input, band] : givens.bands) {
        io::ValueReader& reader = readers_[input];
        const auto read_part = [&](Window part, double* first, int row_stride) {
            io::read_resampled(reader, grid(), options_->resampling, part, first, row_stride,
                               inputs_.context().warn, progress);
        };
        for (int layer = 0; layer < shape.layers; ++layer) {
            reader.select_band(band > 0 ? band : layer + 1, progress);
            if (is_hexagonal(*options_)) {
                Grid<double> cells(grid().cols, grid().rows);
                read_part(grid().window(), cells.view().data, cells.cols());
                resample_rows(cells.view(), cells_of(index, layer));
                continue;
            }
            io::fill_padded(cells_of(index, layer), window, grid().window(), edges,
                            [&](Window part, double* first) { read_part(part, first, stride); });
        }
    }
    for (const auto& [index, which] : givens.geodetic) {
        for (int layer = 0; layer < shape.layers; ++layer) {
            io::fill_padded(cells_of(index, layer), window, lattice_.window(), edges,
                            [&](Window part, double* first) {
                                fill_geodetic(globe_.value(), which, part, first, stride, progress);
                            });
        }
    }
    return planes;
}

}  // namespace terracast::rules
