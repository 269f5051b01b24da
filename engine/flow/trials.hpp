// Many runs on one hillside, as an ensemble or a calibration takes them.
#pragma once

#include "engine/flow/hillside.hpp"

namespace terracast::slide {

/// For each of volume, friction and adherence, how far along its range a run lies, from 0 to 1.
using Shares = std::array<double, 3>;

/// One without a range keeps the options' own value.
Setting setting_at(Shares shares, const SlideRanges& ranges, Setting usual);

/// Whether it has more than one value.
bool varies(const std::vector<double>& range);

/// Refuses a range of friction beside a raster of it.
void check_friction(const std::vector<double>& range, const RasterInput& raster);

class Trials {
public:
    explicit Trials(std::vector<Setting> settings) : settings_(std::move(settings)) {}

    const std::vector<Setting>& settings() const { return settings_; }

    /// Takes a run's peak thickness on the cells that it reached. The runs come in their order.
    using Take = std::function<void(GridView<const double> peak, Window reached)>;
    void run(const Hillside& hillside, const SlideOptions& options, Device device,
             Progress& progress, const Take& take);

    int at_rest() const;

    /// A row for each run, with its setting and how it ended.
    Table table() const;

private:
    std::vector<Setting> settings_;
    std::vector<int> steps_;
    std::vector<int> at_rest_;
    std::vector<double> footprints_;
    std::vector<double> lost_;
};

}  // namespace terracast::slide
