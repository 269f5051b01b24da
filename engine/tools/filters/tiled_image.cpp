#include "engine/tools/filters/tiled_image.hpp"

#include "engine/calendar.hpp"
#include "engine/io/raster/raster_sink.hpp"
#include "engine/io/raster/untagged_nodata.hpp"
#include "kernels/core/cutting.hpp"

namespace terracast::filters {

namespace {

RasterInput with_band(RasterInput input, std::optional<int> band) {
    input.band = band.value_or(1);
    return input;
}

}  // namespace

TiledImage::TiledImage(RasterInput input, std::optional<int> band, const io::InputContext& context)
    : reader_(io::ValueReader::of_image(with_band(std::move(input), band), "input", context.warn,
                                        context.progress)),
      inputs_(reader_.georeference(), context),
      bands_(band ? std::vector{*band} : reader_.data_bands()) {
    context.note_files(reader_.files());
    if (bands_.empty()) throw InputError("{} has only an alpha band.", name());
    for (const int number : bands_) {
        reader_.select_band(number, context.progress);
        io::BandLabel& label = labels_.emplace_back(reader_.label());
        if (label.description.empty() && label.time)
            label.description = Zone{}.text_at(label.time->start);
        if (bands_.size() == 1) label.colour = io::Colour::none;
        unit_ = labels_.size() == 1 || unit_ == reader_.unit() ? reader_.unit() : "";
        may_have_nodata_ = may_have_nodata_ || reader_.may_have_nodata();
    }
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
    for (const int number : bands_) {
        reader_.select_band(number, progress);
        const GridView<float> cells = tile->bands.emplace_back(window.cols, window.rows).view();
        read_band(window, cells, progress);
        const auto range = io::Statistics::of(GridView<const float>(cells));
        for (const float value : {range.lowest, range.highest}) {
            if (range.count == 0 || !io::may_mark_voids(value)) continue;
            inputs_.context().warn(
                fmt::format("{0} holds the value {1}, which is filtered like any other. If it "
                            "marks voids, set `nodata` to {1}.",
                            name(), value));
        }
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
