// What the flow tools share: the ground with its sliding mass, and the way from options to rules
// and from runs to rasters.
#pragma once

#include "engine/execution/run.hpp"
#include "engine/io/raster/height_reader.hpp"
#include "engine/tools/flow/barriers.hpp"
#include "engine/tools/flow/cell_shape.hpp"
#include "engine/tools/flow/release.hpp"
#include "kernels/flow/flows.hpp"

namespace terracast::slide {

/// What differs from run to run.
struct Setting {
    double volume_factor = 1;
    double friction_angle = 0;
    double adherence = 0;
};

class Hillside {
public:
    /// Reads the headers. The run and the options must outlive it.
    Hillside(Run& run, const SlideOptions& options);

    const SlideOptions& options() const { return *options_; }
    const io::HeightReader& dem() const { return dem_; }
    const Georeference& grid() const { return dem_.georeference(); }
    Window results() const { return results_; }
    double cell_area() const { return cell_.area(); }

    /// Those given, or else so many that a flow with friction has long come to rest.
    int most_steps() const;
    /// A run with no friction never rests, so among others it gets those of the published rule.
    int most_steps(Setting setting) const;
    /// For estimates of the time.
    int likely_steps() const { return options_->steps.value_or(published_steps); }

    struct Needs {
        std::vector<std::string> files;
        std::optional<int> runs;  ///< Or else one, which ranks share by strips.
        std::int64_t bands = 1;
        std::int64_t returned_bands = 0;
        std::string to_shrink;
    };

    /// Then reads the ground.
    void plan(Needs needs);

    kernels::FlowGround ground() const {
        return {surface_.view(), source_.view(), least_drop_.view()};
    }

    /// With a raster of friction, its angle is NaN.
    Setting usual_setting() const {
        return {1, friction_ ? std::nan("") : options_->friction_angle, options_->adherence};
    }
    kernels::FlowRule rule_for(Setting setting) const;

    /// m3, at a volume factor of 1.
    double volume() const;

    /// Whether a layer that could move has lain beside the edge or nodata.
    bool touches_boundary(GridView<const double> peak, Window reached, double adherence) const;

    /// Of the runs that still moved at the last step, and of those that touched a boundary.
    void warn_of(int moving, int touching, int runs) const;

    /// On results(), from values on a window of the grid. Nodata stays so.
    template <class T, class Value>
    Grid<T> result(GridView<Value> values, Window window, T elsewhere = 0,
                   T void_value = nodata) const {
        Grid<T> cells(results_.cols, results_.rows);
        for_each_cell(cells.view(), results_, [&](Cell cell, T& value) {
            value = window.contains(cell) ? static_cast<T>(values[window.local(cell)]) : elsewhere;
            if (std::isnan(surface_[cell])) value = void_value;
        });
        return cells;
    }

private:
    void read_friction(io::HeightReader& reader, Progress& progress);

    Run* run_;
    const SlideOptions* options_;
    io::HeightReader dem_;
    CellShape cell_;
    Window results_;
    Release release_;
    Barriers barriers_;
    std::optional<io::HeightReader> friction_;
    Grid<double> surface_;
    Grid<double> source_;
    Grid<double> least_drop_;
};

}  // namespace terracast::slide
