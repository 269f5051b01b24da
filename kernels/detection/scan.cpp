#include "kernels/detection/scan.hpp"

#include <bit>
#include <map>

#include "kernels/core/mirror.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/core/span.hpp"
#include "kernels/detection/cuda.hpp"
#include "kernels/detection/nodes.hpp"

namespace terracast::kernels::detection {

namespace {

/// A level along the rows or down the columns.
struct LevelAxis {
    Level level;
    int window = 0;
    int size = 0;  ///< Of the image

    int pixels() const {
        return static_cast<int>(std::lrint(static_cast<float>(size) / level.scale));
    }

    /// Returns the windows whose centres lie in `centres`. Those past the image's edge count too.
    Span windows_in(Span centres) const {
        const int count = pixels() < window ? 0 : (pixels() - window) / level.step + 1;
        const auto first_from = [&](int edge) {
            const double first =
                std::ceil((edge / double{level.scale} - window / 2.0) / level.step);
            return edge >= size ? count : static_cast<int>(std::clamp<double>(first, 0, count));
        };
        return {first_from(centres.first), first_from(centres.end)};
    }

    /// Appends the taps of those windows' pixels in a copy, of which `held` is there. The centres
    /// of the pixels are aligned, as in OpenCV's exact linear resizing.
    void add_taps(Span windows, int halvings, Span held, std::vector<Tap>& taps) const {
        const double scale = std::ldexp(1 / (static_cast<double>(pixels()) / size), -halvings);
        for (int pixel = windows.first * level.step;
             pixel < (windows.end - 1) * level.step + window; ++pixel) {
            const double at =
                std::clamp<double>(scale * (pixel + 0.5) - 0.5, held.first, held.end - 1);
            const auto fixed = static_cast<int>(std::lrint(256 * (at - std::floor(at))));
            taps.push_back({static_cast<int>(at) - held.first + fixed / 256, fixed % 256});
        }
    }
};

Layout layout_of(Cell window, int step, int planes, Device device) {
    const auto with = [&](Cell windows) {
        const int pitch = divide_up((windows.col - 1) * step + window.col + 1, step) * step;
        return Layout{step, std::countr_zero(static_cast<unsigned>(step)), windows, pitch,
                      pitch * ((windows.row - 1) * step + window.row + 1)};
    };
    if (!device.gpu) return with({128 / step, 96 / step});
    const Layout low = with({32, windows_per_block / 64});
    const Layout full = with({32, windows_per_block / 32});
    return planes * full.plane_size > shared_sums && planes * low.plane_size <= shared_sums ? low
                                                                                            : full;
}

/// Holds a ScanTask's tables on the device.
class DeviceScan {
public:
    DeviceScan(const Cascade& cascade, const Pyramid& image, const Search& search, Device device)
        : device_(device),
          tables_(cascade),
          task_{.window = cascade.window,
                .form = tables_.form,
                .channels = cascade.channels,
                .has_tilted = tables_.has_tilted,
                .skips = search.skips} {
        std::vector<Tap> taps;
        std::vector<std::array<std::size_t, 2>> first_taps;
        std::vector<const std::uint8_t*> copies(image.size());
        // The last levels have the most hits, and so go first.
        for (int index = static_cast<int>(search.levels.size()) - 1; index >= 0; --index) {
            const Level level = search.levels[index];
            const LevelAxis across{level, cascade.window.col, image[0].size.col};
            const LevelAxis down{level, cascade.window.row, image[0].size.row};
            const Span cols = across.windows_in({search.centres.col, search.centres.end_col()});
            const Span rows = down.windows_in({search.centres.row, search.centres.end_row()});
            if (cols.size() <= 0 || rows.size() <= 0) continue;
            const int halvings = cascade.averages() ? image.halvings_for(level.scale) : 0;
            const Window part = image[halvings].part;
            if (copies[halvings] == nullptr) {
                copies[halvings] = mirrored(image[halvings].cells.view());
            }
            const std::size_t first_col = taps.size();
            across.add_taps(cols, halvings, {part.col, part.end_col()}, taps);
            first_taps.push_back({first_col, taps.size()});
            down.add_taps(rows, halvings, {part.row, part.end_row()}, taps);
            levels_.push_back({.layout = layout_for(cascade, level.step),
                               .pixels = copies[halvings],
                               .stride = part.cols,
                               .channel_size = part.size(),
                               .windows = {cols.size(), rows.size()},
                               .first_block = task_.blocks});
            origins_.push_back({index, {cols.first, rows.first}});
            task_.blocks += levels_.back().blocks().size();
            windows_ += std::int64_t{cols.size()} * rows.size();
        }
        const Tap* const first_tap = kept(std::move(taps)).data();
        std::uint8_t* flags = search.skips && windows_ > 0 ? zeros(windows_) : nullptr;
        for (auto first = first_taps.begin(); LevelTask& level : levels_) {
            level.cols = first_tap + first->front();
            level.rows = first_tap + first++->back();
            level.fails_first = flags;
            if (flags != nullptr) flags += level.blocks().whole.size();
        }
        task_.levels = kept(levels_);
        task_.stages = kept(tables_.stages);
        task_.trees = kept(tables_.trees).data();
        task_.codes = kept(tables_.codes).data();
    }

    Hits run(const Search& search, Progress& progress, std::int64_t units) const {
        Hits hits{.windows = windows_};
        if (task_.blocks == 0) return progress.advance(units), hits;
        const auto advance = [&](int first, int end) {
            progress.advance(units * end / task_.blocks - units * first / task_.blocks);
        };
        const Scanned scanned = device_.gpu ? scan_on_cuda(task_, tables_.trees.back(),
                                                           *device_.gpu, search.most_hits, advance)
                                            : scan_on_cpu(task_, search.most_hits, advance);
        hits.dull = scanned.dull;
        hits.found.resize(scanned.passed.size());
        parallel::for_each_index(hits.found.size(), [&](std::size_t index) {
            const Passed& each = scanned.passed[index];
            const auto [number, first] = origins_[each.level];
            const Level level = search.levels[number];
            hits.found[index] = {number,
                                 {level.grown((first.col + each.window.col) * level.step),
                                  level.grown((first.row + each.window.row) * level.step),
                                  level.grown(task_.window.col), level.grown(task_.window.row)},
                                 static_cast<float>(each.sum / tables_.units.back())};
        });
        tbb::parallel_sort(hits.found, [](const Hit& a, const Hit& b) {
            return std::tie(a.level, a.cells.row, a.cells.col) <
                   std::tie(b.level, b.cells.row, b.cells.col);
        });
        return hits;
    }

private:
    template <class T>
    const T* mirrored(GridView<const T> cells) {
        const auto mirror = std::make_shared<Mirror<const T>>(device_, cells);
        storage_.push_back(mirror);
        return mirror->view().data;
    }

    template <class T>
    std::span<const T> kept(std::vector<T> values) {
        if (values.empty()) return {};
        const auto owner = std::make_shared<std::vector<T>>(std::move(values));
        storage_.push_back(owner);
        return {mirrored(GridView<const T>{owner->data(), static_cast<int>(owner->size()), 1}),
                owner->size()};
    }

    std::uint8_t* zeros(std::size_t count) {
        void* const bytes = storage_.emplace_back(allocate_on(device_, count)).get();
        clear_on(device_, bytes, count);
        return static_cast<std::uint8_t*>(bytes);
    }

    const Layout& layout_for(const Cascade& cascade, int step) {
        const auto [found, is_new] =
            layouts_.try_emplace(step, layout_of(cascade.window, step, task_.planes(), device_));
        Layout& layout = found->second;
        if (is_new) layout.nodes = kept(nodes_of(cascade, tables_, layout)).data();
        task_.plane_size = std::max(task_.plane_size, layout.plane_size);
        return layout;
    }

    Device device_;
    Tables tables_;
    ScanTask task_;
    std::vector<LevelTask> levels_;
    std::vector<std::pair<int, Cell>> origins_;  ///< Of each: its number, and its first window
    std::map<int, Layout> layouts_;
    std::int64_t windows_ = 0;
    std::vector<std::shared_ptr<void>> storage_;
};

}  // namespace

std::vector<Level> levels_for(Cell window, Cell size, double scale_step, double least,
                              double most) {
    std::vector<Level> levels;
    double scale = 1;
    while (std::lrint(window.col * scale) <= size.col &&
           std::lrint(window.row * scale) <= size.row) {
        const Level level{static_cast<float>(scale), static_cast<float>(scale) < 2 ? 2 : 1};
        const int side = level.grown(std::max(window.col, window.row));
        if (side >= least && side <= most) levels.push_back(level);
        scale *= scale_step;
    }
    return levels;
}

int halo_of(Cell window, std::span<const Level> levels) {
    // Averaging and interpolation reach three pixels of the level, and rounding its size one more.
    return levels.empty() ? 0
                          : levels.back().grown(divide_up(std::max(window.col, window.row), 2) + 4);
}

Hits scan(const Cascade& cascade, const Pyramid& image, const Search& search, Device device,
          Progress& progress, std::int64_t units) {
    return DeviceScan(cascade, image, search, device).run(search, progress, units);
}

}  // namespace terracast::kernels::detection
