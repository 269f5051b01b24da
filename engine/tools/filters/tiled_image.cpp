#include "engine/tools/filters/tiled_image.hpp"

#include "engine/calendar.hpp"
#include "engine/io/raster/write/raster_sink.hpp"

namespace terracast::filters {

namespace {

RasterInput with_band(RasterInput input, std::optional<int> band) {
    input.band = band.value_or(1);
    return input;
}

}  // namespace

TiledImage::TiledImage(RasterInput input, std::optional<int> band, const io::InputContext& context)
    : given_nodata_(input.nodata),
      reader_(io::ValueReader::of_image(with_band(std::move(input), band), "input", context.warn,
                                        context.progress)),
      inputs_(reader_.georeference(), context) {
    context.note_files(reader_.files());
    for (int number = band.value_or(1); number <= band.value_or(reader_.band_count()); ++number) {
        reader_.select_band(number, context.progress);
        io::BandLabel label = reader_.label();
        if (label.colour == io::Colour::alpha && !band) {
            alpha_band_ = number;
            continue;
        }
        if (label.description.empty() && label.time) {
            label.description = Zone{}.text_at(label.time->start);
        }
        if (band) label.colour = io::Colour::none;
        unit_ = bands_.empty() || unit_ == reader_.unit() ? reader_.unit() : "";
        needs_doubles_ = needs_doubles_ || reader_.needs_doubles();
        bands_.push_back(number);
        labels_.push_back(std::move(label));
    }
    if (bands_.empty()) throw InputError("{} has only an alpha band.", name());
}

io::CellFormat TiledImage::choose_format(io::DataType type, bool makes_holes, bool may_have_alpha) {
    io::CellFormat format{.type = type, .unit = unit_};
    if (!format.is_integer()) return format;
    const bool has_holes = makes_holes || globe_ || std::ranges::any_of(bands_, [&](int band) {
                               reader_.select_band(band, inputs_.context().progress);
                               return reader_.may_have_nodata();
                           });
    reader_.select_band(bands_.front(), inputs_.context().progress);
    if (reader_.is_scaled()) {
        inputs_.context().warn(
            fmt::format("{} has a scale or an offset. It is applied, and then `data_type` rounds "
                        "the result to whole numbers.",
                        name()));
    }
    const io::CellFormat own = reader_.format();
    // Every byte of a picture may be in use, so an alpha band marks its holes. That cannot serve
    // where each band has holes of its own.
    const bool is_picture = bands_.size() == 3 && labels_.front().colour == io::Colour::red;
    has_alpha_ = may_have_alpha && own.type == type && !own.nodata && given_nodata_.empty() &&
                 (alpha_band_ || (has_holes && is_picture));
    if (has_alpha_) labels_.push_back({.description = "Alpha", .colour = io::Colour::alpha});
    if (has_alpha_ || !has_holes) return format;
    format.nodata = format.visit([&]<class T>(T) -> double {
        using Limits = std::numeric_limits<T>;
        const double tag =
            own.nodata.value_or(given_nodata_.empty() ? 0.5 : given_nodata_.front().low);
        if (own.type == type && tag == std::round(tag) && tag >= Limits::lowest() &&
            tag <= Limits::max()) {
            return tag;
        }
        return Limits::is_signed ? Limits::lowest() : Limits::max();
    });
    return format;
}

void TiledImage::measure_in_metres(std::string_view key, std::string_view instead) {
    if (!inputs_.grid().is_placed) {
        throw InputError("{} is not georeferenced, so give `{}`, not `{}`.", name(), instead, key);
    }
    reader_.check_crs(inputs_.context().warn);
    if (!globe_.emplace(inputs_.grid()).has_cells_off_the_globe()) globe_.reset();
}

Window TiledImage::window_around(Window tile, Cell halo, io::Edges edges) const {
    const Window all = inputs_.grid().window();
    Window window = tile.grown(halo);
    const Window inside = overlap(window, all);
    if (edges.cols != Edge::wrap) window = {inside.col, window.row, inside.cols, window.rows};
    if (edges.rows != Edge::wrap) window = {window.col, inside.row, window.cols, inside.rows};
    // Along an axis that it spans, the filter itself wraps around.
    if (window.cols >= all.cols && edges.period == 0) {
        window = {0, window.row, all.cols, window.rows};
    }
    if (window.rows >= all.rows) window = {window.col, 0, window.cols, all.rows};
    return window;
}

template <class T>
Grid<T> TiledImage::read_band(int band, Window window, io::Edges edges, Progress& progress) {
    reader_.select_band(band, progress);
    Grid<T> cells(window.cols, window.rows);
    io::fill_padded(
        cells.view(), window, inputs_.grid().window(), edges, [&](Window part, T* first) {
            reader_.read_into(part, first, cells.cols(), inputs_.context().warn, progress);
            if (!globe_) return;
            const Grid<std::uint8_t> marks = globe_->cells_on_the_globe(part, progress);
            for_each_cell(marks.view(), marks.view().window(), [&](Cell cell, int is_on) {
                if (is_on == 0) first[std::ptrdiff_t{cell.row} * cells.cols() + cell.col] = nodata;
            });
        });
    return cells;
}

std::shared_ptr<const ImageTile> TiledImage::read(Window window, int period, Progress& progress) {
    const auto tile = std::make_shared<ImageTile>(window);
    const auto band_in_window = [&](int band) {
        return read_band<float>(band, window, {Edge::wrap, Edge::wrap, period}, progress);
    };
    std::ranges::transform(bands_, std::back_inserter(tile->bands), band_in_window);
    if (has_alpha_) {
        tile->alpha =
            alpha_band_ ? band_in_window(*alpha_band_) : Grid<float>(window.cols, window.rows, 0);
    }
    return tile;
}

std::vector<Grid<double>> TiledImage::read_padded(Window window, io::Edges edges,
                                                  Progress& progress) {
    return values_of(bands_,
                     [&](int band) { return read_band<double>(band, window, edges, progress); });
}

}  // namespace terracast::filters
