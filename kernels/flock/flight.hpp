// How one bird turns and moves, given its steering by other birds and by the ground.
#pragma once

#include "kernels/flock/task.hpp"

#ifdef __CUDACC__
#define TERRACAST_ON_BOTH __host__ __device__ inline
#else
#define TERRACAST_ON_BOTH inline
#endif

namespace terracast::kernels::flock {

using Velocity = Vector3<float>;

TERRACAST_ON_BOTH float length_of(Velocity vector) { return sqrtf(dot(vector, vector)); }

TERRACAST_ON_BOTH Velocity unit_or(Velocity vector, Velocity otherwise) {
    const float length = length_of(vector);
    return length > 1e-6F ? (1 / length) * vector : otherwise;
}

constexpr Velocity level(Velocity vector) { return {vector.x, vector.y, 0}; }
constexpr Velocity left_of(Velocity vector) { return {-vector.y, vector.x, 0}; }

constexpr Velocity metres_between(Place from, Place to) {
    const auto [x, y, z] = to - from;
    return metres_per_unit *
           Velocity{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

TERRACAST_ON_BOTH Place moved(Place place, Velocity metres) {
    const auto whole = [](float each) {
        return static_cast<int>(floorf(units_per_metre * each + 0.5F));
    };
    return place + Place{whole(metres.x), whole(metres.y), whole(metres.z)};
}

constexpr Velocity over_ground(const StepTask& task, const Bird& bird) {
    return bird.speed * bird.direction + task.wind;
}

/// As ground_at() in steering-inl.hpp, for a point on the grid. Returns nodata if it is unknown.
TERRACAST_ON_BOTH float ground_under(GridView<const float> heights, GridPoint at) {
    const float col = std::clamp(at.col - 0.5F, 0.0F, static_cast<float>(heights.cols - 1));
    const float row = std::clamp(at.row - 0.5F, 0.0F, static_cast<float>(heights.rows - 1));
    const Cell first{static_cast<int>(col), static_cast<int>(row)};
    const Cell last{std::min(first.col + 1, heights.cols - 1),
                    std::min(first.row + 1, heights.rows - 1)};
    const float a = heights[first];
    const float b = heights[{last.col, first.row}];
    const float c = heights[{first.col, last.row}];
    const float d = heights[last];
    const float share = col - static_cast<float>(first.col);
    const float upper = a + share * (b - a);
    const float ground =
        upper + (row - static_cast<float>(first.row)) * (c + share * (d - c) - upper);
    return ground > -infinity ? ground : fmaxf(fmaxf(a, b), fmaxf(c, d));
}

TERRACAST_ON_BOTH void set_course(const StepTask& task, const Bird& bird, Course& course) {
    const Lattice::Located located = task.lattice.locate(bird.place);
    const Velocity velocity = over_ground(task, bird);
    course.at = located.at;
    course.ahead = located.step(velocity.x, velocity.y);
    course.left = located.step(-velocity.y, velocity.x);
}

/// Calls `use(index)` for the rotors that a bird at `place` could meet within `look_ahead` seconds.
inline constexpr float look_ahead = 10;
template <class Use>
constexpr void for_each_rotor_near(const StepTask& task, Place place, Use use) {
    if (task.rotor_count == 0) return;
    const Cell node = task.lattice.node_at(place);
    const int* const range = task.rotor_starts + (node.row * task.lattice.nodes.cols + node.col);
    for (int index = range[0]; index < range[1]; ++index) use(task.rotors_near[index]);
}

/// The metres that a bird keeps from the tips of a rotor that it avoids.
inline constexpr float rotor_margin = 20;

/// A bird that avoids rotors steers aside from those on its course.
TERRACAST_ON_BOTH Velocity steering_by_rotors(const StepTask& task, const Bird& bird) {
    const Velocity velocity = level(over_ground(task, bird));
    const Velocity ahead = unit_or(velocity, {});
    float leftwards = 0;
    for_each_rotor_near(task, bird.place, [&](int index) {
        const Velocity offset = metres_between(bird.place, task.rotors[index].hub);
        const float clearance = task.rotors[index].radius + rotor_margin;
        const float along = dot(offset, ahead);
        const float aside = dot(offset, left_of(ahead));
        if (fabsf(aside) > clearance || fabsf(offset.z) > clearance || along < -clearance ||
            along > clearance + look_ahead * length_of(velocity)) {
            return;
        }
        leftwards +=
            (aside > 0 ? -2.0F : 2.0F) * std::min((clearance - fabsf(aside)) / rotor_margin, 1.0F);
    });
    return leftwards * left_of(ahead);
}

TERRACAST_ON_BOTH Velocity steering_by_walls(const StepTask& task, const Bird& bird, float sight) {
    const auto inwards = [&](int at) {
        const auto nearness = [&](int units) {
            return std::max(0.0F, 1 - metres_per_unit * static_cast<float>(units) / sight);
        };
        return nearness(at) - nearness(task.box - at);
    };
    return {inwards(bird.place.x), inwards(bird.place.y), inwards(bird.place.z)};
}

TERRACAST_ON_BOTH Velocity steering_by_world(const StepTask& task, int number, const Bird& bird,
                                             const Traits& traits, Cell goal) {
    constexpr float goal_weight = 0.2F;
    Velocity sum;
    if (task.aim != Aim::none) {
        const Place from = task.aim == Aim::goal ? bird.place : Place{};
        const Velocity way = level(metres_between(from, {goal.col, goal.row}));
        sum = goal_weight * (unit_or(way, {}) - unit_or(level(bird.direction), {}));
    }
    if (task.box > 0) sum = sum + steering_by_walls(task, bird, traits.sight);
    if (task.avoidance > 0 &&
        Draws(task.seed, number, Draws::for_life).uniform() < task.avoidance) {
        sum = sum + steering_by_rotors(task, bird);
    }
    return sum;
}

/// Returns the bird with its next direction and speed.
TERRACAST_ON_BOTH Bird turned(const StepTask& task, int number, Bird bird, const Traits& traits,
                              Velocity steering) {
    const Velocity old = bird.direction;
    Velocity acceleration = traits.thrust * steering + (traits.speed - bird.speed) * old;
    acceleration =
        (traits.thrust / std::max(length_of(acceleration), traits.thrust)) * acceleration;
    Draws draws(task.seed, number, task.step);
    const Velocity wanted = bird.speed * old + task.time_step * acceleration +
                            traits.noise * Velocity{draws.normal(), draws.normal(), draws.normal()};
    Velocity direction = unit_or(wanted, old);
    if (const float cosine = dot(direction, old); cosine < traits.turn_cos) {
        const Velocity aside = unit_or(direction - cosine * old, unit_or(left_of(old), {1, 0, 0}));
        direction = unit_or(traits.turn_cos * old + traits.turn_sin * aside, old);
    }
    bird.speed = std::clamp(length_of(wanted), traits.min_speed, traits.max_speed);
    // A climb that is cut goes into the level part, so that the speed stays within its range.
    if (const float steepest = traits.max_climb / bird.speed; fabsf(direction.z) > steepest) {
        const Velocity course = unit_or(level(direction), {1, 0, 0});
        direction = sqrtf(std::max(1 - steepest * steepest, 0.0F)) * course +
                    Velocity{0, 0, std::clamp(direction.z, -steepest, steepest)};
    }
    bird.direction = direction;
    return bird;
}

/// A bird that reaches a wall of the box is mirrored in it.
constexpr void keep_in_box(int side, Bird& bird) {
    const auto mirror = [&](int& at, float& way) {
        if (at >= 0 && at <= side) return;
        at = std::clamp(at < 0 ? -at : 2 * side - at, 0, side);
        way = -way;
    };
    mirror(bird.place.x, bird.direction.x);
    mirror(bird.place.y, bird.direction.y);
    mirror(bird.place.z, bird.direction.z);
}

/// Returns the share of the way between two points that lies on the grid.
constexpr float share_on(Window grid, GridPoint from, GridPoint to) {
    const auto share = [](float start, float end, int cells) {
        const float kept = std::clamp(end, 0.0F, static_cast<float>(cells));
        return kept == end
                   ? 1
                   : std::clamp(end == start ? 0 : (kept - start) / (end - start), 0.0F, 0.999999F);
    };
    return std::min(share(from.col, to.col, grid.cols), share(from.row, to.row, grid.rows));
}

}  // namespace terracast::kernels::flock
