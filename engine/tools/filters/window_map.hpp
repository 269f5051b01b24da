// The window of every cell of a raster.
//
// In degrees, each row has its own, from the chords between cells on the ellipsoid. On a projected
// grid a window follows the ground metric at its middle, to about 2 parts in 10,000. Which cells
// share a window is decided on a fixed lattice, so it does not depend on the tiles.
#pragma once

#include <array>
#include <map>
#include <unordered_map>

#include "engine/io/input_grid.hpp"
#include "engine/tools/filters/scale_map.hpp"
#include "engine/tools/filters/window_outline.hpp"

namespace terracast::filters {

class WindowMap {
public:
    static constexpr int longest_radius_cells = 1000;

    /// Refuses windows that are too large, or too small to hold a neighbour. With Edge::shrink,
    /// they reach no farther than the raster is wide.
    WindowMap(const WindowOutline& outline, const Georeference& grid, Window results, Edge edge,
              const io::InputContext& context);

    /// The most that the window of any cell of the results reaches.
    Cell reach() const { return reach_; }

    /// The number of cells in the window at the middle of the results.
    int usual_size() const { return usual_size_; }

    /// Not thread-safe.
    std::vector<kernels::FocalRegion> regions_of(Window tile, Progress& progress);

private:
    /// All that decides a window: a row, or a rounded metric.
    using Key = std::array<int, 4>;
    using Shared = std::shared_ptr<const kernels::FocalWindow>;

    struct Sample {
        Key key{};
        Shared window;
    };

    std::optional<GroundMetric> metric_at(Cell cell);
    Window offsets_for(const GroundMetric& metric) const;

    /// These two need the frame of `scales_` to lie on the row.
    Window offsets_of_row(const GroundMetric& metric) const;
    kernels::FocalWindow window_of_row(int row, const GroundMetric& metric) const;
    Shared shared(kernels::FocalWindow window);
    Sample sample_at(Cell cell);
    void cut(Window cells, Window tile, std::vector<kernels::FocalRegion>& regions,
             Progress& progress);

    /// Returns how far a window's rim is from the radius, in metres, or 0 if that is too little to
    /// count.
    double rim_error_at(Cell cell);

    WindowOutline outline_;
    Georeference grid_;
    ScaleMap scales_;
    Window results_;
    bool varies_;     ///< False if every cell has the same window.
    bool by_rows_;    ///< True for a grid of meridians and parallels.
    Window allowed_;  ///< The offsets that a window may have.
    Cell reach_;
    int usual_size_ = 0;
    // What regions_of() has found so far. On a world map, nearly every cell
    // has a metric of its own, but many have the same window.
    std::unordered_map<std::int64_t, Sample> samples_;
    std::map<Key, Shared> windows_;
    std::map<std::vector<std::array<int, 3>>, Shared> distinct_;
};

}  // namespace terracast::filters
