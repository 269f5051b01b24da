// Flights for the tests and the benchmark, on a plane whose origin is the grid's south-western
// corner.
#pragma once

#include <numbers>

#include "kernels/flock/simulation.hpp"
#include "tests/reference/flock.hpp"

namespace terracast::test {

namespace flock = kernels::flock;

inline Vector3<double> metres_of(flock::Place place) {
    return double{flock::metres_per_unit} *
           Vector3<double>{1.0 * place.x, 1.0 * place.y, 1.0 * place.z};
}

class Aviary {
public:
    /// With no heights it is a box, of 100 cells each way.
    explicit Aviary(double cell_size, Grid<float> heights = {})
        : cell_size_(cell_size), heights_(std::move(heights)) {
        world.grid = heights_.view() ? heights_.view().window() : Window{0, 0, 100, 100};
        world.heights = heights_.view();
        world.box = heights_.view() ? 0 : 100 * cell_size;
        constexpr int shift = 18;
        constexpr double side = (1 << shift) / flock::units_per_metre;
        nodes_ = {static_cast<int>(world.grid.cols * cell_size / side) + 2,
                  static_cast<int>(world.grid.rows * cell_size / side) + 2};
        for_each_cell(
            nodes_.view(), nodes_.view().window(), [&](Cell node, flock::GridPoint& point) {
                point = {static_cast<float>(node.col * side / cell_size),
                         static_cast<float>(world.grid.rows - node.row * side / cell_size)};
            });
        world.lattice = {nodes_.view(), {}, shift};
    }

    /// Spreads a species evenly over a block, heading anywhere or, with a heading, east.
    void release(const flock::Species& species, Vector3<double> corner, Vector3<double> size) {
        flight.species.push_back(species);
        for (int bird = 0; bird < species.count; ++bird) {
            flock::Draws draws(flight.seed, static_cast<int>(flight.starts.size()),
                               flock::Draws::at_release);
            const auto along = [&](int axis) {
                return flock::in_units(corner[axis] + size[axis] * draws.uniform());
            };
            const float angle = world.aim == flock::Aim::heading
                                    ? 0
                                    : 2 * std::numbers::pi_v<float> * draws.uniform();
            const flock::Place place{along(0), along(1), along(2)};
            const double height = species.height_spread > 0 ? metres_of(place).z : species.height;
            flight.starts.push_back(
                {place, {std::cos(angle), std::sin(angle), 0}, goal, static_cast<float>(height)});
        }
    }

    /// Interpolates between the cells' centres.
    std::optional<double> ground_at(double x, double y) const {
        const Window grid = world.grid;
        if (std::min(x, y) < 0 || x > grid.cols * cell_size_ || y > grid.rows * cell_size_) {
            return std::nullopt;
        }
        const double col = std::clamp(x / cell_size_ - 0.5, 0.0, grid.cols - 1.000001);
        const double row = std::clamp(grid.rows - y / cell_size_ - 0.5, 0.0, grid.rows - 1.000001);
        const auto in_row = [&](int index) {
            const float* const cells = world.heights.row(index) + static_cast<int>(col);
            return std::lerp(double{cells[0]}, double{cells[1]}, col - std::floor(col));
        };
        return std::lerp(in_row(static_cast<int>(row)), in_row(static_cast<int>(row) + 1),
                         row - std::floor(row));
    }

    /// Takes one more step of a flight with one member and no noise. Returns how many birds then
    /// fly otherwise than in the reference, by over 1 mm/s, or lie over 2 mm apart.
    int unlike_the_reference(flock::Simulation& simulation) const {
        std::vector<reference::Kind> kinds;
        kinds.reserve(flight.species.size());
        std::vector<reference::Flyer> flyers;
        const std::vector<flock::Bird> before = simulation.birds();
        for (const flock::Species& own : flight.species) {
            kinds.push_back({own.speed, own.min_speed, own.max_speed, own.thrust, own.max_turn,
                             own.max_climb, own.sight, own.view, own.vertical_view, own.separation,
                             own.species_distance, own.predator_distance, own.cohesion,
                             own.alignment, own.neighbours, own.is_predator});
            for (int count = 0; count < own.count; ++count) {
                const flock::Bird& bird = before[flyers.size()];
                flyers.push_back({&kinds.back(), triple(metres_of(bird.place)),
                                  triple(bird.speed * bird.direction),
                                  flight.starts[flyers.size()].height});
            }
        }
        reference::Sky sky{{}, world.box, triple(world.wind)};
        if (world.heights) sky.ground = [&](double x, double y) { return ground_at(x, y); };
        const double far = world.aim == flock::Aim::heading ? 1e6 : 1;
        if (world.aim != flock::Aim::none) sky.goal = triple(far * metres_of({goal.col, goal.row}));
        Progress progress;
        simulation.run(1, progress);
        const std::vector<flock::Bird> after = simulation.birds();
        int unlike = 0;
        for (auto bird = after.begin();
             const reference::Flyer& expected : flown(flyers, sky, flight.time_step)) {
            const double place = std::abs(expected.place - triple(metres_of(bird->place))).max();
            const double velocity =
                std::abs(expected.velocity - triple(bird->speed * bird->direction)).max();
            unlike += place < 2e-3 && velocity < 1e-3 ? 0 : 1;
            ++bird;
        }
        return unlike;
    }

    flock::World world;
    flock::Flight flight;
    Cell goal{flock::in_units(flock::plane_radius), 0};

private:
    template <class T>
    static reference::Triple triple(Vector3<T> vector) {
        return {vector.x, vector.y, vector.z};
    }

    double cell_size_;
    Grid<float> heights_;
    Grid<flock::GridPoint> nodes_;
};

inline bool are_same(const flock::Bird& a, const flock::Bird& b) {
    return a.place == b.place && a.direction == b.direction && a.speed == b.speed &&
           a.is_flying == b.is_flying;
}

}  // namespace terracast::test
