// The ground under a flow with momentum, read window by window so that the DEM may have any size.
#pragma once

#include "engine/tools/flow/barriers.hpp"
#include "engine/tools/flow/cell_shape.hpp"
#include "engine/tools/flow/momentum/momentum_options.hpp"
#include "kernels/flow/momentum_flows.hpp"

namespace terracast::momentum {

/// Not thread-safe.
class Bed {
public:
    /// Opens the DEM and all that changes it. The options must be settled, and outlive this object.
    Bed(const MomentumOptions& options, const io::InputContext& context);

    const io::InputGrid& inputs() const { return inputs_; }
    const Georeference& grid() const { return inputs_.grid(); }
    const slide::Barriers& barriers() const { return barriers_; }

    /// Returns the DEM's own heights, with nodata beyond it.
    Grid<float> heights_on(Window window);

    /// The next three keep the blocks of cells that they have been asked about.
    float height_at(Cell cell);
    float height_with_barriers_at(Cell cell);
    float cosine_at(Cell cell);  ///< Of the slope

    slide::CellShape shape_at(Cell cell);

    /// The area of the cells whose value satisfies `counts`, in m2.
    template <class T, class Counts>
    double area_where(const SparseGrid<T>& cells, Counts counts) {
        double area = 0;
        for (const auto& [tile, values] : cells.tiles) {
            area += static_cast<double>(std::ranges::count_if(values, counts)) *
                    shape_at(middle_of(SparseGrid<T>::cells_of(tile))).area();
        }
        return area;
    }

    /// Returns all that the kernel needs but the inflow. `scar` is taken out of the ground.
    kernels::BedCells cells_on(Window window, const SparseGrid<float>& scar);

    /// Refuses a raster of friction or of cover that has no value on the DEM. It looks at `start`
    /// first.
    void check_rasters(Cell start, Progress& progress);

private:
    /// A raster that takes the place of a number.
    struct Overlay {
        std::string key;
        Range range;
        std::optional<io::HeightReader> reader;
    };

    /// The cells of a block, and one more on each side.
    struct Block {
        Window window;
        Grid<float> heights;
        kernels::BedCells surface;
    };

    Overlay open(const RasterInput& input, std::string key, Range range) const;
    Grid<float> read(Overlay& overlay, Window window);
    kernels::BedCells surface_on(Window window, Grid<float> heights);

    const Block& block_of(Cell cell);
    slide::CellShape shape_at_node(Cell node);

    const MomentumOptions* options_;
    io::InputGrid inputs_;
    Progress uncounted_;
    GroundFrame frame_;
    slide::Barriers barriers_;
    Overlay mu_;
    Overlay drag_;
    Overlay cover_;
    std::map<Cell, slide::CellShape, RowByRow> nodes_;
    std::map<Cell, Block, RowByRow> blocks_;
};

/// Converts xi, or Manning's n, to MomentumRule::drag.
float drag_for(Friction law, double value);

}  // namespace terracast::momentum
