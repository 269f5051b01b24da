// What the flow tools share: the terrain with its sliding mass, and the conversion of options to
// flow rules and of runs to rasters.
#pragma once

#include "engine/execution/executors/executor.hpp"
#include "engine/io/input_grid.hpp"
#include "engine/tools/flow/barriers.hpp"
#include "engine/tools/flow/cell_shape.hpp"
#include "engine/tools/flow/release.hpp"
#include "kernels/flow/flows.hpp"

namespace terracast::slide {

/// The settings that vary between the runs of an ensemble or a calibration.
struct Setting {
    double volume_factor = 1;
    double friction_angle = 0;
    double adherence = 0;
};

class FlowSetup {
public:
    /// Opens the inputs and reads their headers. The run and the options must outlive this object.
    FlowSetup(Run& run, const SlideOptions& options);

    const SlideOptions& options() const { return *options_; }
    const io::InputGrid& inputs() const { return inputs_; }
    const Georeference& grid() const { return inputs_.grid(); }
    Window results() const { return results_; }
    double cell_area() const { return cell_.area(); }

    /// Returns the step limit: `steps` if given, or else so many that a flow with friction has long
    /// come to rest.
    int most_steps() const;
    /// Returns the step limit for one run among many. A run with no friction never rests, so it
    /// gets `steps` or else the published rule's number.
    int most_steps(Setting setting) const;
    /// The expected number of steps, for estimating the time.
    int likely_steps() const { return options_->steps.value_or(published_steps); }

    struct Needs {
        int runs = 1;
        std::optional<Window>
            strip;  ///< The cells held of a run that goes by time steps, not in a batch.
        std::int64_t bands = 1;
        std::int64_t returned_bands = 0;
        std::string to_shrink;
    };

    Plan plan(const Needs& needs) const;

    /// Reads the DEM, the source and any friction raster, and tells the executor how large the flow
    /// is.
    void read(const Needs& needs, Executor& executor);

    kernels::FlowGround ground() const {
        return {surface_.view(), source_.view(), least_drop_.view()};
    }

    /// Returns the setting that the options give. With a friction raster, its angle is NaN.
    Setting usual_setting() const {
        return {1, friction_ ? std::nan("") : options_->friction_angle, options_->adherence};
    }
    kernels::FlowRule rule_for(Setting setting) const;

    /// Returns the released volume in m3, at a volume factor of 1.
    double volume() const;

    /// True if the flow was ever thicker than `adherence` beside the DEM's edge or nodata.
    bool touches_boundary(GridView<const double> peak, Window reached, double adherence) const;

    /// Warns that, of `runs` runs, `moving` still moved at the last step and `touching`
    /// reached a boundary.
    void warn_of(int moving, int touching, int runs) const;

    /// Builds an output grid on results() from `values`, which cover `window`. Other cells get
    /// `elsewhere`, and the DEM's nodata cells get `nodata_value`.
    template <class T, class Value>
    Grid<T> result(GridView<Value> values, Window window, T elsewhere = 0,
                   T nodata_value = nodata) const {
        Grid<T> cells(results_.cols, results_.rows);
        for_each_cell(cells.view(), results_, [&](Cell cell, T& value) {
            value = window.contains(cell) ? static_cast<T>(values[window.local(cell)]) : elsewhere;
            if (std::isnan(surface_[cell])) value = nodata_value;
        });
        return cells;
    }

    template <class T>
    Grid<T> result(const SparseGrid<T>& values, T nodata_value = nodata) const {
        return result<T>(values.dense(results_).view(), results_, 0, nodata_value);
    }

private:
    Workload work_for(const Needs& needs, double flows_like_tessina) const;
    void read_friction(io::HeightReader& reader, Progress& progress);

    Run* run_;
    const SlideOptions* options_;
    io::InputGrid inputs_;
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
