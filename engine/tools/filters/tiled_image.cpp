#include "engine/tools/filters/tiled_image.hpp"

#include "engine/calendar.hpp"
#include "engine/io/raster/read/untagged_nodata.hpp"
#include "engine/io/raster/write/raster_sink.hpp"
#include "kernels/core/cutting.hpp"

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
        if (label.description.empty()) label.description = "Filtered";
        if (band) label.colour = io::Colour::none;
        unit_ = bands_.empty() || unit_ == reader_.unit() ? reader_.unit() : "";
        bands_.push_back(number);
        labels_.push_back(std::move(label));
    }
    if (bands_.empty()) throw InputError("{} has only an alpha band.", name());
}

io::CellFormat TiledImage::choose_format(io::DataType type, bool makes_holes, bool may_have_alpha) {
    io::CellFormat format{.type = type, .unit = unit_};
    if (!format.is_integer()) return format;
    const bool has_holes = makes_holes || std::ranges::any_of(bands_, [&](int band) {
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

Window TiledImage::window_around(Window tile, Cell halo, Edge edge) const {
    const Window all = inputs_.grid().window();
    Window window = tile.grown(halo);
    if (edge != Edge::wrap) return overlap(window, all);
    // Along an axis that it spans, the filter itself wraps around.
    if (window.cols >= all.cols) window = {0, window.row, all.cols, window.rows};
    if (window.rows >= all.rows) window = {window.col, 0, window.cols, all.rows};
    return window;
}

std::shared_ptr<const ImageTile> TiledImage::read(Window window, Progress& progress) {
    const auto tile = std::make_shared<ImageTile>(window);
    for (std::size_t index = 0; index < bands_.size(); ++index) {
        reader_.select_band(bands_[index], progress);
        const GridView<float> cells = tile->bands.emplace_back(window.cols, window.rows).view();
        read_band(window, cells, progress);
        if (labels_[index].colour != io::Colour::none) continue;  // 65535 is white there.
        const auto range = io::Statistics::of(GridView<const float>(cells));
        for (const float value : {range.lowest, range.highest}) {
            if (range.count == 0 || !io::may_mark_voids(value)) continue;
            inputs_.context().warn(
                fmt::format("{0} holds the value {1}, which is filtered like any other. If it "
                            "marks voids, set `nodata` to {1}.",
                            name(), value));
        }
    }
    if (has_alpha_) tile->alpha = {window.cols, window.rows, 0.0F};
    if (has_alpha_ && alpha_band_) {
        reader_.select_band(*alpha_band_, progress);
        read_band(window, tile->alpha.view(), progress);
    }
    return tile;
}

void TiledImage::read_band(Window window, GridView<float> cells, Progress& progress) {
    const Window all = inputs_.grid().window();
    // A window that wraps around lies on the raster and on its copies to each side.
    for (const int col : {-all.cols, 0, all.cols}) {
        for (const int row : {-all.rows, 0, all.rows}) {
            const Window copy{col, row, all.cols, all.rows};
            const Window common = overlap(window, copy);
            const Tiling strips{common, common.cols, 256};
            for (int index = 0; !common.empty() && index < strips.size(); ++index) {
                paste(reader_.read(copy.local(strips[index]), progress).view(), strips[index],
                      cells, window);
            }
        }
    }
}

}  // namespace terracast::filters
