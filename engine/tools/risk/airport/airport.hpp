// The runways, and the grid around them.
#pragma once

#include "engine/geodesy/georeference.hpp"
#include "engine/io/input_context.hpp"
#include "engine/tools/risk/airport/runway_table.hpp"
#include "engine/tools/risk/options.hpp"
#include "kernels/risk/location.hpp"

namespace terracast::risk {

/// One direction of use of a runway, or a helipad, whose start and end coincide.
struct Runway {
    std::string name;
    kernels::Vector2 start;
    kernels::Vector2 end;
    double displaced = 0;

    bool is_pad() const { return length() == 0; }
    double length() const { return length_of(end - start); }
    kernels::Vector2 heading() const { return 1 / length() * (end - start); }
};

/// The runways, the helipads and the output grid. Positions are in metres from a cell corner near
/// the runways, as the kernels take them.
class Airport {
public:
    Airport(const AirportOptions& options, const io::InputContext& context);

    const std::vector<Runway>& runways() const { return runways_; }
    const Georeference& grid() const { return grid_; }

    /// The grid's window in the kernels' cell coordinates.
    Window cells() const { return cells_; }

    kernels::Vector2 place_of(Coordinates at) const { return {at.x - origin_.x, at.y - origin_.y}; }
    Coordinates on_map(kernels::Vector2 at) const { return {at.x + origin_.x, at.y + origin_.y}; }

    /// Converts degrees clockwise from true north to radians anticlockwise from the grid's x axis.
    double angle_of(double azimuth) const;

private:
    void add(const RunwayTable& table, const Warn& warn);
    void lay_grid(const AirportOptions& options, const Crs& of_runways, const Warn& warn);

    Georeference grid_;
    Window cells_;
    Coordinates origin_;
    double x_from_east_ = 0;
    std::vector<Runway> runways_;
};

}  // namespace terracast::risk
