#include "engine/tools/tracking/segmenter.hpp"

#include <tbb/parallel_for.h>

#include "engine/execution/executors/read_ahead.hpp"
#include "engine/geodesy/ground_frame.hpp"

namespace terracast::tracking {

namespace {

using kernels::tracking::CellRun;
using kernels::tracking::LabelledFrame;
using kernels::tracking::Sigmas;

/// Two buffers of floats, and the runs of a frame that is noisy.
constexpr std::size_t bytes_per_cell = 16;

/// Each row has the sigmas of its middle cell.
Sigmas sigmas_for(double metres, std::string_view key, const Frames& frames, const Warn& warn) {
    if (metres == 0) return {};
    constexpr double widest = 250;
    const Georeference& grid = frames.grid();
    const Cell middle = middle_of(grid.window());
    GroundFrame ground(grid, middle);
    const auto in_cells = [&] {
        return GridOffset{metres / frames.scale() / ground.metric().per_col.length(),
                          metres / frames.scale() / ground.metric().per_row.length()};
    };
    const GridOffset usual = in_cells();
    const double most = std::max(usual.cols, usual.rows);
    if (most > widest) {
        throw InputError("`{}` comes to {:.3g} cells, and the limit is {}. It is in metres.", key,
                         most, widest);
    }
    if (most < 0.2) {
        warn(fmt::format("`{}` comes to only {:.3g} cells. It is in metres.", key, most));
    }
    if (!grid.crs.is_on_globe()) return {{usual.cols}, {usual.rows}};
    Sigmas sigmas{{}, {}};
    for (int row = 0; row < grid.rows; ++row) {
        const GridOffset own = ground.try_to_move_to({{middle.col, row}}) ? in_cells() : usual;
        sigmas.across.push_back(std::min(own.cols, widest));
        sigmas.down.push_back(std::min(own.rows, widest));
    }
    return sigmas;
}

}  // namespace

Segmenter::Segmenter(const TrackObjectsOptions& options, Frames& frames, std::size_t memory,
                     const Warn& warn)
    : frames_(&frames), min_cells_(options.min_cells) {
    const Window all = frames.grid().window();
    check_size({.reach = all, .to_shrink = "cut the frames"}, 1);
    segmentation_ = {static_cast<float>(options.threshold.value_or(0)),
                     options.dark,
                     options.connectivity == 8,
                     frames.scene().period > 0,
                     sigmas_for(options.smoothing, "smoothing", frames, warn),
                     sigmas_for(options.background, "background", frames, warn)};
    const auto most_cells =
        static_cast<std::int64_t>(std::min<std::size_t>(memory / 2 / bytes_per_cell, 1 << 28));
    // Each batch of bands that are interleaved decodes the whole file.
    const std::int64_t usual_cells =
        frames.are_pixel_interleaved() ? most_cells : std::min<std::int64_t>(most_cells, 1 << 22);
    frames_in_batch_ =
        static_cast<int>(std::clamp<std::int64_t>(usual_cells / all.size(), 1, frames.count()));
    const std::int64_t rows = std::min<std::int64_t>(most_cells, 1 << 26) / all.cols;
    rows_in_strip_ =
        rows >= all.rows || frames_in_batch_ > 1
            ? all.rows
            : static_cast<int>(std::max<std::int64_t>(rows - 2 * segmentation_.halo(), 1));
}

Workload Segmenter::workload() const {
    const Window all = frames_->grid().window();
    const int rows = std::min(rows_in_strip_ + 2 * segmentation_.halo(), all.rows);
    const std::size_t cells = std::size_t{1} * frames_in_batch_ * rows * all.cols;
    // Without a blur, a threshold costs less than sending the cell to a GPU.
    constexpr double seconds_per_tap = 0.15e-9;
    return {bytes_per_cell * cells, seconds_per_tap * (segmentation_.halo() - 1) *
                                        static_cast<double>(all.size()) * frames_->count()};
}

std::vector<Segmenter::Batch> Segmenter::batches() const {
    const Span rows{0, frames_->grid().rows};
    const int halo = segmentation_.halo();
    std::vector<Batch> all;
    for (int frame = 0; frame < frames_->count(); frame += frames_in_batch_) {
        for (int row = 0; row < rows.end; row += rows_in_strip_) {
            all.push_back({{frame, std::min(frame + frames_in_batch_, frames_->count())},
                           overlap({row, row + rows_in_strip_}, rows),
                           overlap({row - halo, row + rows_in_strip_ + halo}, rows)});
        }
    }
    return all;
}

void Segmenter::run(Device device, int threads, Progress& progress,
                    const std::function<void(std::optional<LabelledFrame>)>& take) const {
    const Georeference& grid = frames_->grid();
    const CellAreas areas(grid, progress);
    const auto area_at = [&, times = std::pow(frames_->scale(), 2)](Cell cell) {
        return times * areas.at(cell);
    };
    const std::vector<Batch> all = batches();
    progress.expect(std::ssize(all));

    // Three batches are under way: one is read, one labelled, and one taken.
    const int most_rows =
        frames_in_batch_ * std::min(rows_in_strip_ + 2 * segmentation_.halo(), grid.rows);
    std::array buffers{Grid<float>(grid.cols, most_rows), Grid<float>(grid.cols, most_rows)};
    const auto cells_of = [&](std::size_t index) {
        return GridView<float>{buffers.at(index % 2).view().data, grid.cols,
                               all[index].frames.size() * all[index].held.size()};
    };
    std::optional<kernels::tracking::RunFinder> finder;
    std::vector<std::vector<CellRun>> runs;
    std::vector<bool> have_data(frames_->count());
    const auto label = [&](std::size_t index) {
        const Batch& batch = all[index];
        const std::size_t size = std::size_t{1} * batch.held.size() * grid.cols;
        for (int frame = 0; frame < batch.frames.size(); ++frame) {
            if (std::ranges::any_of(std::span(cells_of(index).data + frame * size, size),
                                    [](float each) { return !std::isnan(each); })) {
                have_data[batch.frames.first + frame] = true;
            }
        }
        const kernels::Mirror<const float> cells(device, GridView<const float>(cells_of(index)));
        if (!finder) finder.emplace(segmentation_, device);
        finder->find({cells.view(), batch.held, batch.rows, grid.rows});
        if (batch.rows.first == 0) {
            runs = finder->fetch();
        } else {
            append_strip(runs.front(), finder->fetch().front(), segmentation_);
        }
        std::vector<std::optional<LabelledFrame>> labelled(batch.rows.end == grid.rows ? runs.size()
                                                                                       : 0);
        tbb::parallel_for(std::size_t{0}, labelled.size(), [&](std::size_t frame) {
            if (!have_data[batch.frames.first + frame]) return;
            labelled[frame] =
                objects_of(std::move(runs[frame]), segmentation_, grid.cols, min_cells_, area_at);
        });
        return labelled;
    };

    ReadAhead<bool> reading(threads);
    ReadAhead<std::vector<std::optional<LabelledFrame>>> labelling(threads);
    const auto begin_reading = [&](std::size_t index) {
        reading.start([&, index](Progress& until_unwanted) {
            const Span held = all[index].held;
            frames_->read(all[index].frames, {0, held.first, grid.cols, held.size()},
                          cells_of(index).data, until_unwanted);
            return true;
        });
    };
    begin_reading(0);
    std::vector<std::optional<LabelledFrame>> labelled;
    for (std::size_t index = 0; index < all.size(); ++index) {
        reading.take(progress);
        if (index + 1 < all.size()) begin_reading(index + 1);
        labelling.start([&, index](Progress& /*progress*/) { return label(index); });
        for (auto& frame : labelled) take(std::move(frame));
        labelled = labelling.take(progress);
        progress.advance();
    }
    for (auto& frame : labelled) take(std::move(frame));
}

}  // namespace terracast::tracking
