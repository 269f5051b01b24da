// Where birds fly: a plane of ground metres, with a DEM under it or a box around it.
#pragma once

#include <cmath>
#include <vector>

#include "kernels/core/grid.hpp"
#include "kernels/core/vector3.hpp"
#include "kernels/flock/species.hpp"

namespace terracast::kernels::flock {

/// Places are whole numbers, so that offsets are exact anywhere. x runs east and y north.
using Place = Vector3<int>;
inline constexpr float units_per_metre = 1024;
inline constexpr float metres_per_unit = 1 / units_per_metre;

/// How far from the plane's origin a bird may be, in metres. Offsets then fit an int.
inline constexpr double plane_radius = 1e6;

inline int in_units(double metres) {
    return static_cast<int>(std::lround(metres * units_per_metre));
}

/// A bird that is lower is lifted to this height, in metres.
inline constexpr float least_height = 2;

/// Columns and rows from the grid's outer corner, or a step in them.
struct GridPoint {
    float col = 0;
    float row = 0;
};

/// Where the plane lies on the grid, at the nodes of a lattice that covers it with a margin.
struct Lattice {
    GridView<const GridPoint> nodes;
    Cell origin;    ///< The first node's x and y
    int shift = 0;  ///< Nodes are 2^shift units apart.

    /// Returns the node to the south-west of a place.
    constexpr Cell node_at(Place place) const {
        return {std::clamp((place.x - origin.col) >> shift, 0, nodes.cols - 2),
                std::clamp((place.y - origin.row) >> shift, 0, nodes.rows - 2)};
    }

    struct Located {
        GridPoint at;
        GridPoint per_x;  ///< In a metre
        GridPoint per_y;

        constexpr GridPoint step(float x, float y) const {
            return {x * per_x.col + y * per_y.col, x * per_x.row + y * per_y.row};
        }
    };

    constexpr Located locate(Place place) const {
        const Cell node = node_at(place);
        const float per_unit = 1 / static_cast<float>(1 << shift);
        const float x = per_unit * static_cast<float>(place.x - origin.col - (node.col << shift));
        const float y = per_unit * static_cast<float>(place.y - origin.row - (node.row << shift));
        const GridPoint* const south = &nodes[node];
        const GridPoint* const north = south + nodes.cols;
        Located found;
        for (float GridPoint::* const axis : {&GridPoint::col, &GridPoint::row}) {
            const float east = south[1].*axis - south[0].*axis;
            const float twist = north[1].*axis - north[0].*axis - east;
            const float up = north[0].*axis - south[0].*axis + x * twist;
            found.at.*axis = south[0].*axis + (x * east + y * up);
            found.per_x.*axis = (east + y * twist) * per_unit * units_per_metre;
            found.per_y.*axis = up * per_unit * units_per_metre;
        }
        return found;
    }
};

struct Rotor {
    Place hub;
    float radius = 0;
};

enum class Aim : std::uint8_t {
    none,
    heading,  ///< Start::goal is a direction.
    goal,
};

struct World {
    Window grid;
    Lattice lattice;
    GridView<const float>
        heights;          ///< On the grid. Nodata is unknown ground, which blocks nothing.
    double box = 0;       ///< With no heights, the side of a cube that starts at the origin
    Vector3<float> wind;  ///< The air's velocity
    Vector3<float> upwind{1, 0, 0};  ///< Where the rotors face
    std::vector<Rotor> rotors;
    double avoidance = 0;  ///< The share of birds that steer around rotors
    Aim aim = Aim::none;
    double goal_radius = 100;
};

struct Start {
    Place place;  ///< Over a DEM, z counts from the ground.
    Vector3<float> direction;
    Cell goal;         ///< x and y
    float height = 0;  ///< The one that it keeps
    int trail = -1;    ///< Its number among the birds whose ways are recorded
};

/// The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
constexpr std::uint64_t scrambled(std::uint64_t bits) {
    bits += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

/// Random numbers that depend only on a seed, a bird and a step.
class Draws {
public:
    static constexpr int at_release = -1;
    static constexpr int for_life = -2;

    constexpr Draws(int seed, int bird, int step)
        : state_(scrambled(
              scrambled(static_cast<std::uint64_t>(seed) << 32 | static_cast<std::uint32_t>(bird)) +
              static_cast<std::uint64_t>(step))) {}

    /// From 0 to under 1.
    constexpr float uniform() {
        return 0x1p-24F * static_cast<float>(static_cast<int>(next() >> 40));
    }

    /// With a mean of 0 and a variance of 1. A sum of eight bytes is nearly normal, and needs no
    /// logarithm, which would differ between the devices.
    constexpr float normal() {
        constexpr std::uint64_t even = 0x00FF00FF00FF00FF;
        const std::uint64_t bits = next();
        const auto sum =
            static_cast<int>(((bits & even) + (bits >> 8 & even)) * 0x0001000100010001 >> 48);
        return static_cast<float>(sum - 1020) * (1 / 209.0215F);
    }

private:
    constexpr std::uint64_t next() { return state_ = scrambled(state_); }

    std::uint64_t state_;
};

}  // namespace terracast::kernels::flock
