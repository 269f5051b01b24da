#include "tests/reference/flock.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace terracast::reference {

namespace {

constexpr double degree = std::numbers::pi / 180;

double length(const Triple& vector) { return std::hypot(vector[0], vector[1], vector[2]); }
Triple unit(const Triple& vector) {
    return length(vector) > 0 ? Triple(vector / length(vector)) : vector;
}
Triple level(const Triple& vector) { return {vector[0], vector[1], 0}; }
double nearness(double distance, double radius) { return std::max(0.0, 1 - distance / radius); }

double angle_between(const Triple& a, const Triple& b) {
    return std::acos(std::clamp(Triple(unit(a) * unit(b)).sum(), -1.0, 1.0));
}

Triple turned_left(const Triple& vector, double angle) {
    return {std::cos(angle) * vector[0] - std::sin(angle) * vector[1],
            std::sin(angle) * vector[0] + std::cos(angle) * vector[1], 0};
}

Triple away_from(const Triple& offset, double radius) {
    return -unit(offset) * nearness(length(offset), radius);
}

/// The nearest first.
std::vector<const Flyer*> in_view_of(const Flyer& own, const std::vector<Flyer>& birds) {
    std::vector<const Flyer*> seen;
    for (const Flyer& other : birds) {
        const Triple offset = other.place - own.place;
        if (&other != &own &&
            angle_between(level(offset), level(own.velocity)) <= degree * own.kind->view / 2 &&
            std::abs(std::asin(unit(offset)[2])) <= degree * own.kind->vertical_view / 2) {
            seen.push_back(&other);
        }
    }
    std::ranges::stable_sort(seen, {},
                             [&](const Flyer* each) { return length(each->place - own.place); });
    return seen;
}

Triple by_birds(const Flyer& own, const std::vector<Flyer>& birds) {
    const Kind& kind = *own.kind;
    Triple sum(3);
    Triple cohesion(3);
    Triple alignment(3);
    int mates = 0;
    bool hunts = false;
    for (const Flyer* const other : in_view_of(own, birds)) {
        const Triple offset = other->place - own.place;
        const double distance = length(offset);
        if (other->kind == own.kind) {
            if (distance > kind.sight || (kind.neighbours > 0 && ++mates > kind.neighbours)) {
                continue;
            }
            cohesion += distance * offset;
            alignment += nearness(distance, kind.sight) * unit(other->velocity);
            sum += away_from(offset, kind.separation);
        } else if (other->kind->is_predator == kind.is_predator) {
            sum += away_from(offset, kind.species_distance);
        } else if (other->kind->is_predator) {
            sum += 2.0 * away_from(offset + other->velocity, kind.predator_distance);
        } else if (distance <= kind.sight && !std::exchange(hunts, true)) {
            sum += 2.0 * unit(offset);
        }
    }
    if (length(alignment) > 0) sum += kind.alignment * (unit(alignment) - unit(own.velocity));
    return sum + kind.cohesion * unit(cohesion);
}

Triple by_ground(const Flyer& own, const Sky& sky) {
    const double max_climb = own.kind->max_climb;
    const auto shortfall_on = [&](double angle) {
        const Triple way = turned_left(own.velocity + sky.wind, angle);
        double needed = -HUGE_VAL;
        for (int time = 0; time <= 60; time += 2) {
            const std::optional<double> ground =
                sky.ground(own.place[0] + time * way[0], own.place[1] + time * way[1]);
            if (ground) needed = std::max(needed, *ground + own.height - max_climb * time);
        }
        return needed - own.place[2];
    };
    const double shortfall = shortfall_on(0);
    Triple sum{0, 0,
               (std::clamp(shortfall / 3, -max_climb, max_climb) - own.velocity[2]) / max_climb};
    const double saved_by_left = shortfall_on(-45 * degree) - shortfall_on(45 * degree);
    if (shortfall > own.height / 4 && saved_by_left != 0) {
        sum += std::min(shortfall / own.height, 1.0) *
               unit(turned_left(own.velocity, std::copysign(90 * degree, saved_by_left)));
    }
    return sum;
}

Triple steering_of(const Flyer& own, const std::vector<Flyer>& birds, const Sky& sky) {
    Triple sum = by_birds(own, birds);
    if (sky.ground) sum += by_ground(own, sky);
    if (sky.goal) sum += 0.2 * (unit(level(*sky.goal - own.place)) - unit(level(own.velocity)));
    for (int axis = 0; axis < 3 && sky.box > 0; ++axis) {
        sum[axis] += nearness(own.place[axis], own.kind->sight) -
                     nearness(sky.box - own.place[axis], own.kind->sight);
    }
    return sum;
}

Triple next_velocity(const Flyer& own, const Triple& steering, double time_step) {
    const Kind& kind = *own.kind;
    const Triple old = unit(own.velocity);
    Triple acceleration = kind.thrust * steering + (kind.speed - length(own.velocity)) * old;
    if (length(acceleration) > kind.thrust) acceleration = kind.thrust * unit(acceleration);
    const Triple wanted = own.velocity + time_step * acceleration;
    Triple direction = unit(wanted);
    const double angle = angle_between(old, wanted);
    if (const double most = degree * kind.max_turn * time_step; angle > most) {
        direction = unit(std::sin(angle - most) * old + std::sin(most) * direction);
    }
    const double speed = std::clamp(length(wanted), kind.min_speed, kind.max_speed);
    const double climb = std::clamp(speed * direction[2], -kind.max_climb, kind.max_climb);
    return std::sqrt(speed * speed - climb * climb) * unit(level(direction)) + Triple{0, 0, climb};
}

}  // namespace

std::vector<Flyer> flown(const std::vector<Flyer>& birds, const Sky& sky, double time_step) {
    std::vector<Flyer> after;
    for (const Flyer& own : birds) {
        Flyer& next = after.emplace_back(own);
        next.velocity = next_velocity(own, steering_of(own, birds, sky), time_step);
        next.place += time_step * (next.velocity + sky.wind);
        for (int axis = 0; axis < 3 && sky.box > 0; ++axis) {
            const double beyond = next.place[axis] - std::clamp(next.place[axis], 0.0, sky.box);
            next.place[axis] -= 2 * beyond;
            if (beyond != 0) next.velocity[axis] *= -1;
        }
        if (const auto ground =
                sky.ground ? sky.ground(next.place[0], next.place[1]) : std::nullopt) {
            next.place[2] = std::max(next.place[2], *ground + 2);
        }
    }
    return after;
}

}  // namespace terracast::reference
