// A layer of observers, each with its own settings and its own ground scale. Cells are the DEM's.
#pragma once

#include "engine/io/table/table.hpp"
#include "engine/tools/visibility/scenery.hpp"
#include "kernels/visibility/cumulative.hpp"

namespace terracast::visibility {

struct ObserverSettings : ViewSettings {
    double weight = 1;
};

Parameter weight_setting(double& member);

/// What a layer's points are to a tool.
enum class Role : std::uint8_t {
    observers,
    weighted_observers,
    targets,  ///< With no setting but their own height.
};

class Observers {
public:
    /// Those `within` that part of the DEM, with their targets in `extent`. The scenery and the run
    /// must outlive it.
    Observers(const PointsInput& input, const std::string& parameter, Role role,
              const ObserverOptions& options, Scenery& scenery, Window within, Window extent,
              Run& run, ViewshedAlgorithm algorithm, const std::string& weight_field = {});

    std::size_t size() const { return viewpoints_.size(); }
    const io::PlacedPoint& point(std::size_t index) const { return points_.all()[index]; }
    const ObserverSettings& settings(std::size_t index) const {
        return settings_[point(index).feature];
    }
    std::span<const kernels::Viewpoint> viewpoints() const { return viewpoints_; }

    /// Each one's longitude and latitude, if the DEM is on the globe.
    Coordinates degrees(std::size_t index) const { return degrees_[index]; }

    /// The one that was asked for, if it can serve them all.
    ViewshedAlgorithm algorithm() const { return algorithm_; }

    /// None, unless a field gives them.
    std::vector<double> weights() const;

    /// Theirs and the scenery's.
    std::vector<std::string> files() const;

    /// What they take on the host.
    std::size_t bytes() const;

    Window enclosing_points() const { return points_.enclosing_window(); }
    std::vector<int> indices_in(Window window) const { return points_.indices_in(window); }

    /// No target at all is an InputError.
    Window enclosing_targets() const;

    /// The most columns or rows by which ground_for() leaves a tile.
    int reach() const;

    /// What the lines to the targets in `tile` pass over, and all of that tile.
    Window ground_for(Window tile) const;

    void narrow_targets(Window to);

    /// Once the scenery is read. It leaves out those on nodata that have no altitude.
    void set_down();

    /// Warns if screening as low as grass hides targets on the bare ground. Follows set_down().
    void warn_of_low_screening() const;

    /// Some of them, each with its targets in `tile`.
    std::vector<kernels::Viewpoint> localized(const Ground& ground, Window tile, Span some) const;
    Span all() const { return {0, static_cast<int>(size())}; }

    /// Those observers' numbers, their features' rows and names, and where they stand.
    Table table_of(std::span<const std::size_t> indices) const;

private:
    void read_settings(const ObserverOptions& options, const std::string& weight_field);
    bool has_only_straight_lines() const;
    void check_straight_lines() const;

    Scenery* scenery_;
    Run* run_;
    Role role_;
    ViewshedAlgorithm algorithm_;
    io::PlacedPoints points_;
    std::vector<ObserverSettings> settings_;  ///< Of each feature.
    std::vector<kernels::Viewpoint> viewpoints_;
    std::vector<Coordinates> degrees_;
    bool weighted_ = false;
};

}  // namespace terracast::visibility
