#include "engine/tools/visibility/screened_dem.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include "engine/io/raster/align/align.hpp"
#include "kernels/core/cutting.hpp"

namespace terracast::visibility {

ScreenedDem::ScreenedDem(const SceneryOptions& options, Run& run)
    : run_(&run),
      inputs_(options.input, run.inputs()),
      heights_(options.screening_heights),
      screened_(options.screening) {
    if (screened_) {
        screening_ = inputs_.open_heights(options.screening,
                                          {"screening", "screening_z_unit", "screening_nodata"});
    }
    files_ = *run.inputs().files;
    run.note_correction();  // Release 0.1.0 cast straight lines from cell centres.
    in_metres_ =
        std::abs(inputs_.dem().metres_per_unit()) == 1 && grid().crs.horizontal_unit().metres == 1;
}

void ScreenedDem::close() {
    inputs_.close();
    screening_.reset();
    is_closed_ = true;
}

void ScreenedDem::cover(Window window, bool exact_lines, int reach) {
    window_ = inputs_.existing(window);
    exact_lines_ = exact_lines;
    reach_ = std::min(reach, max_grid_side);
}

Grid<float> ScreenedDem::heights_in(Window window, Progress& progress) {
    if (is_closed_) {
        return cut_out(std::as_const(whole_->heights).view(), whole_->window, window);
    }
    Grid<float> cells(window.cols, window.rows);
    Progress uncounted([&](double) { return progress.poll(), true; });
    inputs_.dem().read({window.col, window.row}, cells.view(), uncounted);
    return cells;
}

/// The cells of the DEM that the screening is aligned with.
Window ScreenedDem::aligned() const {
    return inputs_.period() > 0 ? Window{0, window_.row, grid().cols, window_.rows} : window_;
}

/// A window of the size of the ground that `tile` needs. Its position means nothing.
Window ScreenedDem::around(Window tile) const {
    const Window grown = tile.grown(reach_ + 1);
    return {window_.col, window_.row, std::min(grown.cols, window_.cols),
            std::min(grown.rows, window_.rows)};
}

bool ScreenedDem::holds_whole() const {
    return executor_ == nullptr || executor_->holds_whole() ||
           around(least_tile(window_)) == window_;
}

Footprint ScreenedDem::footprint_of(Window tile) const {
    if (around(least_tile(window_)) == window_) return {.reach = window_, .shared_bytes = bytes()};
    return {around(tile), kernels::DeviceDem::bytes(around(tile), screened_, exact_lines_)};
}

Footprint ScreenedDem::footprint_of(Window tile, Cell observer, Cell bulge) const {
    const Window stored = kernels::GroundSector::most_stored(observer, tile, window_, bulge);
    const Window being_read{0, 0, window_.cols, std::min(block_side, window_.rows)};
    return {stored, kernels::DeviceDem::bytes(stored, screened_, exact_lines_),
            kernels::DeviceDem::bytes(being_read, screened_, false)};
}

std::shared_ptr<Ground> ScreenedDem::read(Window window, Progress& progress) {
    const auto ground = std::make_shared<Ground>(window);
    ground->heights = {window.cols, window.rows};
    inputs_.dem().read({window.col, window.row}, ground->heights.view(), progress);
    if (!screening_) return ground;
    io::HeightReader& screening = *screening_;
    const bool absolute = heights_ == ScreeningHeights::absolute;
    const std::vector<SeamSide> sides = sides_of(window, grid().cols, inputs_.period());
    const auto surface_on = [&](Window on_grid, GridView<const float> under) {
        return io::read_aligned(screening, grid().part(aligned()), aligned().local(on_grid),
                                {absolute ? under : GridView<const float>{}}, progress);
    };
    if (sides.size() == 1) {
        ground->surface = surface_on(sides.front().on_grid, ground->heights.view());
    } else {
        ground->surface = {window.cols, window.rows};
        for (const auto& [side, on_grid] : sides) {
            const Grid<float> under = cut_out(std::as_const(ground->heights).view(), window, side);
            paste(surface_on(on_grid, under.view()).view(), side, ground->surface.view(), window);
        }
    }
    ground->check = stand_on_ground(ground->surface.view(), ground->heights.view(), heights_);
    return ground;
}

void ScreenedDem::read(const TileExecutor* executor) {
    executor_ = executor;
    if (holds_whole()) {
        run_->read([&](Progress& progress) {
            progress.expect(window_.size());
            whole_ = read(window_, progress);
        });
    }
    if (screening_) {
        run_->check_inputs(
            std::bind_front(&ScreenedDem::check_screening, this, std::ref(*screening_)));
    }
}

void ScreenedDem::check_screening(io::HeightReader& screening, Progress& progress) {
    if (whole_) {
        check_ = whole_->check;
    } else {
        progress.expect(window_.size());
        const Tiling tiles{window_, executor_->tiles_in_ram().cols, executor_->tiles_in_ram().rows};
        for (int index = 0; index < tiles.size(); ++index) {
            check_.include(read(tiles[index], progress)->check);
        }
    }
    if (check_.known > 0) {
        io::warn_if_lowered(screening, grid().part(window_), run_->warn());
        io::warn_if_partial(screening.name(), screening.georeference(), grid().part(window_),
                            run_->warn());
    }
    check_.report(heights_, run_->warn());
}

std::vector<ObserverGround> ScreenedDem::observer_grounds_at(std::span<const Position> places,
                                                             Progress& progress) {
    // Positions in one square of this many cells a side are read together.
    constexpr int side = 1024;
    std::map<std::pair<int, int>, std::vector<std::size_t>> squares;
    for (std::size_t index = 0; index < places.size(); ++index) {
        const Cell local = aligned().local(places[index].cell);
        if (has_ground_at(places[index].cell)) {
            squares[{local.row / side, local.col / side}].push_back(index);
        }
    }
    std::vector<ObserverGround> grounds(places.size());
    Progress uncounted([&](double) { return progress.poll(), true; });
    for (const auto& [square, indices] : squares) {
        Window window;
        for (const std::size_t index : indices) {
            window = united(window, Window::of(places[index].cell));
        }
        window = within_grid(window.grown(1), aligned(), inputs_.period());
        const bool is_held = whole_ && overlap(window, whole_->window) == window;
        const std::shared_ptr<Ground> ground = is_held ? whole_ : read(window, uncounted);
        for (const std::size_t index : indices) {
            grounds[index] = ground->observer_ground_at(places[index]);
        }
    }
    return grounds;
}

std::shared_ptr<Ground> ScreenedDem::part(Window window, Progress& progress) {
    if (holds_whole()) return whole_;
    whole_.reset();
    return read(overlap(window, window_), progress);
}

std::shared_ptr<Ground> ScreenedDem::sector(Cell observer, Window targets, Cell bulge,
                                            Progress& progress) {
    if (holds_whole()) return whole_;
    whole_.reset();
    const kernels::GroundSector sector(observer, targets, window_, bulge);
    const Window box = sector.box();
    const auto packed = std::make_shared<Ground>(box, sector, sector.allocate(),
                                                 screened_ ? sector.allocate() : Grid<float>());
    for (int first = box.row / block_side * block_side; first < box.end_row();
         first += block_side) {
        std::vector<Window> lines;
        for (int row = std::max(first, box.row); row < std::min(first + block_side, box.end_row());
             ++row) {
            const Span cols = sector.cols_of(row - box.row);
            lines.push_back({box.col + cols.first, row, cols.size(), 1});
        }
        const auto band = read(std::reduce(lines.begin(), lines.end(), Window{}, united), progress);
        for (const Window line : lines) {
            const auto pack = [&](const Grid<float>& from, Grid<float>& to) {
                const Cell start{line.col, line.row};
                std::copy_n(&from[band->window.local(start)], line.cols, &to[box.local(start)]);
            };
            pack(band->heights, packed->heights);
            if (screened_) pack(band->surface, packed->surface);
        }
    }
    return packed;
}

void ScreenedDem::tabulate_projection(Run& run) {
    if (projection_) return;
    projection_.emplace(grid(), run.progress(), run.warn());
    if (whole_) whole_->device_dem.reset();
}

const kernels::DeviceDem& ScreenedDem::device_dem_of(Ground& ground, Device device,
                                                     Progress& progress) const {
    if (ground.device_dem && ground.device_dem->device().gpu == device.gpu) {
        return *ground.device_dem;
    }
    return ground.device_dem.emplace(
        ground.heights.view(), ground.surface.view(), exact_lines_, device, progress,
        ground.sector ? &*ground.sector : nullptr,
        projection_ ? projection_->view_for(ground.window) : kernels::Projection{});
}

}  // namespace terracast::visibility
