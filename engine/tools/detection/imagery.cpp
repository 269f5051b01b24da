#include "engine/tools/detection/imagery.hpp"

#include <zlib.h>

#include "engine/geodesy/ground_frame.hpp"
#include "engine/io/raster/align/align.hpp"
#include "engine/io/raster/align/resample.hpp"
#include "engine/tools/detection/square_grid.hpp"
#include "kernels/core/cutting.hpp"
#include "kernels/core/parallel.hpp"

namespace terracast::detection {

namespace {

std::vector<int> bands_of(io::ValueReader& reader, const std::vector<double>& given,
                          Progress& progress) {
    std::vector<int> bands;
    for (const double each : given) {
        if (each != std::floor(each) || each > reader.band_count() ||
            (given.size() != 1 && given.size() != 3)) {
            throw InputError("`bands` must be one band, or the red, green and blue, from 1 to {}.",
                             reader.band_count());
        }
        bands.push_back(static_cast<int>(each));
    }
    if (!bands.empty()) return bands;
    std::map<io::Colour, int> by_colour;
    for (int band = 1; band <= std::min(reader.band_count(), 32); ++band) {
        reader.select_band(band, progress);
        const io::Colour colour = reader.label().colour;
        by_colour.try_emplace(colour, band);
        if (colour != io::Colour::alpha) bands.push_back(band);
    }
    if (bands.empty()) throw InputError("{} has only an alpha band.", reader.name());
    std::vector colours{by_colour[io::Colour::red], by_colour[io::Colour::green],
                        by_colour[io::Colour::blue]};
    if (std::ranges::count(colours, 0) == 0) return colours;
    bands.resize(bands.size() >= 3 ? 3 : 1);
    return bands;
}

/// Keeps the reading of floats within a few megabytes.
Tiling strips_of(Window window) {
    return {window, window.cols, std::max(1, (1 << 21) / window.cols / 256) * 256};
}

}  // namespace

Imagery::Imagery(const RasterInput& input, const std::vector<double>& bands,
                 const io::InputContext& context, const std::optional<Training>& training)
    : context_(context),
      uncounted_([&run = context.progress](double /*share*/) { return run.poll(), true; }),
      input_(input),
      reader_(io::ValueReader::of_image(input, "input", context.warn, context.progress)),
      bands_(bands_of(reader_,
                      bands.empty() && training && training->band_count == reader_.band_count()
                          ? training->bands
                          : bands,
                      context.progress)),
      own_grid_(reader_.georeference()),
      grid_(own_grid_) {
    context.note_files(reader_.files());
    reader_.select_band(bands_.front(), context.progress);
    if (reader_.has_palette()) {
        palette_ = reader_.palette();
        bands_.assign(3, bands_.front());
    }
    if (!own_grid_.is_placed) {
        // QGIS shows such an image below the x axis.
        grid_.transform = own_grid_.transform = {0, 1, 0, 0, 0, -1};
        context.warn(fmt::format("{} is not georeferenced, so a pixel counts as a metre.", name()));
        return;
    }
    reader_.check_crs(context.warn);
    const SquareGrid square = square_grid_for(own_grid_, {}, context.warn);
    grid_ = square.grid;
    cell_size_ = square.cell_size;
    is_resampled_ = !square.is_own;
}

Channels Imagery::likely_channels() const {
    if (bands_.size() == 3) return Channels::colour;
    const io::DataType type = reader_.format().type;
    const bool is_picture =
        !HeightClues{{}, reader_.unit(), Crs()}.say_nothing() ||
        ((type == io::DataType::uint8 || type == io::DataType::uint16) && !reader_.is_scaled());
    const bool has_heights = input_.z_unit || metres_in(reader_.unit()) || !is_picture;
    return has_heights && own_grid_.is_placed ? Channels::terrain : Channels::grey;
}

void Imagery::use(Channels channels) {
    if (channels == Channels::colour && bands_.size() != 3) {
        throw InputError(
            "The `channels` of colour need red, green and blue, but {} gives one band. Name three "
            "`bands`, or train a grey detector.",
            name());
    }
    if (channels == Channels::terrain && bands_.size() != 1) {
        throw InputError(
            "The `channels` of terrain need a DEM, but {} gives colours. Name the heights in "
            "`bands`.",
            name());
    }
    if (channels == Channels::terrain && own_grid_.is_placed) {
        input_.band = bands_.front();
        heights_.emplace(input_, io::RasterKeys{}, context_.warn, context_.progress);
    }
}

void Imagery::coarsen_to(double metres) {
    if (!own_grid_.is_placed || metres < 1.5 * cell_size_) return;
    grid_ = square_grid_for(own_grid_, metres, context_.warn).grid;
    cell_size_ = metres;
    is_resampled_ = is_averaged_ = true;
}

Grid<float> Imagery::read_own(Window window, Progress& progress) {
    if (heights_) {
        return io::read_aligned(*heights_, own_grid_, window, {.value = nodata}, uncounted_);
    }
    reader_.select_band(bands_.front(), progress);
    Grid<float> cells(window.cols, window.rows);
    reader_.read_into(window, cells.view().data, window.cols, context_.warn, progress);
    return cells;
}

Grid<float> Imagery::read_band(std::size_t index, Window window, Progress& progress) {
    if (heights_) return io::read_aligned(*heights_, grid_, window, {.value = nodata}, uncounted_);
    reader_.select_band(bands_[index], progress);
    Grid<float> cells(window.cols, window.rows);
    if (is_resampled_) {
        const Resampling usual = is_averaged_ ? Resampling::average : Resampling::bilinear;
        Grid<double> precise(window.cols, window.rows);
        io::read_resampled(reader_, grid_, palette_.empty() ? usual : Resampling::nearest, window,
                           precise.view().data, window.cols, context_.warn, progress);
        std::ranges::copy(precise.view().cells(), cells.view().data);
    } else {
        reader_.read_into(window, cells.view().data, window.cols, context_.warn, progress);
    }
    for (float& value : palette_.empty() ? std::span<float>() : cells.view().cells()) {
        const io::Rgba colour = value >= 0 && value < static_cast<float>(palette_.size())
                                    ? palette_[static_cast<std::size_t>(value)]
                                    : io::Rgba{};
        value = colour.back() > 0 ? static_cast<float>(colour.at(index)) : nodata;
    }
    return cells;
}

Stretch Imagery::stretch(const std::vector<double>& given, const std::optional<Stretch>& earlier) {
    if (given.size() == 2 && given[0] < given[1]) return {given[0], given[1]};
    if (!given.empty()) {
        throw InputError("`stretch` must be the value of black, and a greater one of white.");
    }
    const bool is_bytes =
        !palette_.empty() || (reader_.format().type == io::DataType::uint8 && !reader_.is_scaled());
    if (is_bytes && (!earlier || (earlier->low == 0 && earlier->high == 255))) return {};

    // The pieces go by the golden ratio, so that the first ones lie all over the raster.
    const Tiling pieces{grid_.window(), 256, 256};
    auto stride = static_cast<std::int64_t>(0.618 * pieces.size());
    while (std::gcd(stride, pieces.size()) != 1) ++stride;
    std::vector<float> values;
    bool has_values = false;
    for (int index = 0; index < pieces.size() && values.size() < bands_.size() << 22; ++index) {
        for (std::size_t band = 0; band < bands_.size(); ++band) {
            const Grid<float> cells = read_band(
                band, pieces[static_cast<int>(index * stride % pieces.size())], uncounted_);
            // A collar that has no nodata tag would take up most of the range.
            std::ranges::copy_if(
                cells.view().cells(), std::back_inserter(values), [&](float value) {
                    has_values = has_values || std::isfinite(value);
                    return std::isfinite(value) && value != 0 && !io::is_usual_marker(value);
                });
        }
    }
    if (!has_values) throw InputError("{} has only nodata.", name());
    if (values.empty()) return {};
    const auto percentile = [&](double share) {
        const auto at = values.begin() +
                        static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
        std::ranges::nth_element(values, at);
        return double{*at};
    };
    const Stretch own{percentile(0.005), percentile(0.995)};
    const double span = own.high - own.low;
    if (earlier && std::abs(earlier->low - own.low) + std::abs(earlier->high - own.high) <
                       (is_bytes ? span : span / 2)) {
        return *earlier;
    }
    return is_bytes || span == 0 || (own.low >= 0 && own.high <= 255 && span > 64) ? Stretch{}
                                                                                   : own;
}

std::string Imagery::fingerprint() {
    const Grid<float> middle =
        read_own(overlap(Window::of(middle_of(own_grid_.window())).grown(32), own_grid_.window()),
                 uncounted_);
    const std::span<const std::byte> bytes = std::as_bytes(middle.view().cells());
    return fmt::format("crc_{:08x}",
                       crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::optional<double> Imagery::azimuth() const {
    if (!grid_.is_placed || !grid_.crs.is_on_globe()) return {};
    const GroundOffset down = GroundFrame(grid_, middle_of(grid_.window())).metric().per_row;
    return std::atan2(-down.east, -down.north) * 180 / std::numbers::pi;
}

int Imagery::reach_of(const Recipe& recipe) const {
    return recipe.channels == Channels::terrain
               ? static_cast<int>(std::clamp(std::round(recipe.radius / cell_size_), 1.0, 1e6))
               : 1;
}

std::size_t Imagery::bytes_per_cell(const Recipe& recipe) {
    return recipe.channels == Channels::terrain ? 32 : 4 + count_of(recipe.channels);
}

Relief Imagery::relief(Window window, const Recipe& recipe, Progress& progress) {
    const Window wider = overlap(window.grown(reach_of(recipe)), grid_.window());
    const Grid<float> heights = read_band(0, wider, progress);
    const Relief all = relief_of(heights.view(), reach_of(recipe), cell_size_);
    return {cut_out(all.above_mean.view(), wider, window),
            cut_out(all.slope.view(), wider, window)};
}

Pixels Imagery::read(Window window, const Recipe& recipe, Progress& progress) {
    Pixels pixels{{size(), window, count_of(recipe.channels)}, {window.cols, window.rows, 1}};
    const auto convert = [&](const Grid<float>& values, Stretch stretch, int first_row,
                             GridView<std::uint8_t> to) {
        // A colour is nodata only in all its bands. In one alone, the tag is a true value, such as
        // 255.
        const std::uint8_t tagged =
            bands_.size() == 3 ? stretch(static_cast<float>(reader_.format().nodata.value_or(
                                     input_.nodata.empty() ? 0 : input_.nodata.front().low)))
                               : 0;
        const float* const from = values.view().data;
        std::uint8_t* const bytes = to.row(first_row);
        std::uint8_t* const voids = pixels.voids.view().row(first_row);
        parallel::for_each_index(values.view().size(), [=](std::size_t index) {
            bytes[index] = std::isnan(from[index]) ? tagged : stretch(from[index]);
            voids[index] &= std::isnan(from[index]) ? 1 : 0;
        });
    };
    if (recipe.channels == Channels::terrain) {
        const Relief ground = relief(window, recipe, progress);
        convert(ground.above_mean, recipe.stretch, 0, pixels.image.channel(0));
        convert(ground.slope, {0, recipe.steepest}, 0, pixels.image.channel(1));
    } else {
        std::vector<Grid<std::uint8_t>> bands;
        while (bands.size() < bands_.size()) bands.emplace_back(window.cols, window.rows);
        const Tiling strips = strips_of(window);
        for (int strip = 0; strip < strips.size(); ++strip) {
            for (std::size_t band = 0; band < bands.size(); ++band) {
                convert(read_band(band, strips[strip], progress), recipe.stretch,
                        strips[strip].row - window.row, bands[band].view());
            }
        }
        fill_from_bands(bands, pixels.voids.view(), pixels.image);
    }
    if (std::ranges::count(pixels.voids.view().cells(), 1) == 0) pixels.voids = {};
    return pixels;
}

}  // namespace terracast::detection
