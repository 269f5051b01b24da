// Where each bird starts, and where it heads.
#pragma once

#include "engine/io/input_grid.hpp"
#include "engine/tools/flock/airspace.hpp"
#include "engine/tools/flock/species_table.hpp"

namespace terracast::flocking {

/// Returns the level unit vector of an azimuth in degrees.
Vector3<float> towards(double azimuth);

class Release {
public:
    /// Reads `release` and `goal`. `inputs` is null in a box, and `window` is the airspace's on its
    /// grid.
    Release(const FlockOptions& options, const Airspace& airspace, const io::InputGrid* inputs,
            Window window);

    /// Returns the birds of all members. None starts off the grid or over nodata. In each species,
    /// the first birds of the first member get `sample` trails in all.
    std::vector<Start> starts(std::span<const NamedSpecies> species, int members, int sample,
                              GridView<const float> heights, const Warn& warn, Progress& progress);

private:
    struct Segment {
        Coordinates from;
        Coordinates to;
    };

    void read_release(const io::InputGrid& inputs, Window window);
    std::vector<Segment> segments_of(const io::InputTable& table) const;
    Coordinates draw_place(int bird, double radius, Draws& draws) const;
    Cell goal_from(Place place);

    const FlockOptions* options_;
    const Airspace* airspace_;
    Window window_;
    std::optional<io::PlacedPoints> points_;
    std::vector<Coordinates> centres_;  ///< Of those points, on the plane as the lines are
    std::vector<Segment> lines_;
    std::vector<std::function<Coordinates(Draws&)>> polygons_;
    std::vector<double> sizes_;  ///< The running sum of the lengths or the areas
    std::vector<Segment> goal_;
    std::map<std::pair<int, int>, Cell> known_goals_;
};

}  // namespace terracast::flocking
