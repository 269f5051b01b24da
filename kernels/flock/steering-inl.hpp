// How other birds and the ground ahead steer a bird. docs/details/flock.md has the terms.
#if defined(TERRACAST_FLOCK_STEERING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_FLOCK_STEERING_INL
#undef TERRACAST_FLOCK_STEERING_INL
#else
#define TERRACAST_FLOCK_STEERING_INL
#endif

#include <numbers>

#include "kernels/flock/search-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// Adds vectors of a length up to 1 in whole numbers, so that their order does not matter.
class VectorSum {
public:
    TERRACAST_LANE_FN VectorSum() : x_{0, 0}, y_{0, 0}, z_{0, 0} {}

    TERRACAST_LANE_FN void add(Mask wanted, Float times, const Vector& vector) {
        x_.add(select(wanted, times * vector.x, 0.0F));
        y_.add(select(wanted, times * vector.y, 0.0F));
        z_.add(select(wanted, times * vector.z, 0.0F));
    }

    TERRACAST_LANE_FN Vector total() const { return {x_.total(), y_.total(), z_.total()}; }

    TERRACAST_LANE_FN Vector direction() const {
        const Vector sum = total();
        return inverse_of(sqrt(dot(sum, sum))) * sum;
    }

private:
    /// Two words hold half a million terms.
    struct Sum {
        Int high;
        Int low;

        TERRACAST_LANE_FN void add(Float value) {
            const Int whole = truncated(0x1p24F * value);
            high = high + (whole >> 12);
            low = low + (whole & 0xFFF);
        }
        TERRACAST_LANE_FN Float total() const {
            return mul_add(0x1p-12F, to_float(high), 0x1p-24F * to_float(low));
        }
    };

    Sum x_;
    Sum y_;
    Sum z_;
};

/// Falls from 1 at no distance to 0 at `radius`, which is in metres.
TERRACAST_LANE_FN Float nearness(Float units, float radius) {
    return max(mul_add(units, -flock::metres_per_unit / radius, 1.0F), Float{0.0F});
}

constexpr float squared_units(float metres) {
    return metres * flock::units_per_metre * (metres * flock::units_per_metre);
}

struct Steering {
    Vector sum;
    Float reach;  ///< How far its mates were searched for, in squared units
};

template <int room>
TERRACAST_LANE_FN Steering steering_by_mates(const flock::StepTask& task, const Observer& own,
                                             const Vector& direction,
                                             flock::StepTask::Group group) {
    const flock::Traits& traits = task.traits[group.species];
    Float reach = squared_units(traits.sight);
    VectorSum cohesion;
    VectorSum separation;
    VectorSum alignment;
    const auto add = [&](Int bird, const Vector& offset, Float squared,
                         Mask is_mate) TERRACAST_LANE_LAMBDA {
        const Float distance = sqrt(squared);
        cohesion.add(is_mate, distance * (1 / squared_units(traits.sight)), offset);
        separation.add(is_mate, nearness(distance, traits.separation) * inverse_of(distance),
                       offset);
        alignment.add(is_mate, nearness(distance, traits.sight),
                      directions_of(task.birds, is_mate, bird));
    };
    if (traits.neighbours == 0) {
        search(task, own, group, reach, add);
    } else {
        // Mates change slowly, so a little more than the last reach nearly always finds enough.
        const Float guess =
            1.5F * member_of<flock::Course>(own.bird >= 0, &task.courses->reach, own.bird);
        const auto nearest = Nearest<room>::around(traits.neighbours, task, own, group, guess,
                                                   squared_units(traits.sight));
        reach = nearest.slots[room - 1].squared;
        TERRACAST_UNROLL
        for (int index = 0; index < room; ++index) {
            const Mask is_mate = nearest.slots[index].bird != Nearest<room>::nobody;
            if (!any(is_mate)) continue;
            const Int bird = select(is_mate, nearest.slots[index].bird, 0);
            const Vector offset = own.place.to(places_of(task.birds, is_mate, bird));
            add(bird, offset, dot(offset, offset), is_mate);
        }
    }
    const Vector common = alignment.direction();
    const Float aligning = select(dot(common, common) > 0.0F, traits.alignment, 0.0F);
    Vector sum = mul_add(aligning, mul_add(-1.0F, direction, common), -1.0F * separation.total());
    return {mul_add(traits.cohesion, cohesion.direction(), sum), reach};
}

TERRACAST_LANE_FN Vector steering_by_other_species(const flock::StepTask& task, const Observer& own,
                                                   flock::StepTask::Group group) {
    constexpr float hunting_weight = 2;
    const flock::Traits& traits = task.traits[group.species];
    VectorSum strangers;
    VectorSum predators;
    Float to_prey = infinity;
    Int prey = own.bird;
    for (int species = 0; species < task.species_count; ++species) {
        const flock::Traits& theirs = task.traits[species];
        const flock::StepTask::Group others{group.member, species};
        if (species == group.species) continue;
        if (theirs.is_predator == traits.is_predator) {
            const auto avoid = [&](int /*bird*/, const Vector& offset, Float squared,
                                   Mask seen) TERRACAST_LANE_LAMBDA {
                const Float distance = sqrt(squared);
                strangers.add(seen,
                              nearness(distance, traits.species_distance) * inverse_of(distance),
                              offset);
            };
            search(task, own, others, squared_units(traits.species_distance), avoid);
        } else if (theirs.is_predator) {
            const auto flee = [&](int bird, const Vector& offset, Float /*squared*/,
                                  Mask seen) TERRACAST_LANE_LAMBDA {
                const flock::Bird predator = task.birds[bird];
                const Vector soon = mul_add(
                    flock::units_per_metre * predator.speed,
                    {predator.direction.x, predator.direction.y, predator.direction.z}, offset);
                const Float distance = sqrt(dot(soon, soon));
                predators.add(seen,
                              nearness(distance, traits.predator_distance) * inverse_of(distance),
                              soon);
            };
            search(task, own, others, squared_units(traits.predator_distance + theirs.max_speed),
                   flee);
        } else {
            const auto [squared, bird] =
                Nearest<1>::around(1, task, own, others, 0.0F, squared_units(traits.sight))
                    .slots[0];
            const Mask is_nearer = bird != Nearest<1>::nobody && squared < to_prey;
            to_prey = select(is_nearer, squared, to_prey);
            prey = select(is_nearer, bird, prey);
        }
    }
    return mul_add(hunting_weight * inverse_of(sqrt(to_prey)),
                   own.place.to(places_of(task.birds, prey >= 0, prey)),
                   mul_add(-hunting_weight, predators.total(), -1.0F * strangers.total()));
}

/// Interpolates between the cells' centres. Beside nodata it takes the highest of the four cells.
TERRACAST_LANE_FN Float ground_at(GridView<const float> heights, Offsets at) {
    const auto cols = static_cast<float>(heights.cols);
    const auto rows = static_cast<float>(heights.rows);
    const Mask is_inside = at.col >= 0.0F && at.row >= 0.0F && at.col <= cols && at.row <= rows;
    const Offsets within{clamped(at.col - 0.5F, 0, cols - 1), clamped(at.row - 0.5F, 0, rows - 1)};
    const Cells first{truncated(within.col), truncated(within.row)};
    const Cells last = nearest_in(heights.window(), first + in_every_lane({1, 1}));
    const Float a = gather(is_inside, heights.data, index_in(heights, first));
    const Float b = gather(is_inside, heights.data, index_in(heights, {last.col, first.row}));
    const Float c = gather(is_inside, heights.data, index_in(heights, {first.col, last.row}));
    const Float d = gather(is_inside, heights.data, index_in(heights, last));
    const Offsets share = within - to_float(first);
    const Float ground = between(between(a, b, share.col), between(c, d, share.col), share.row);
    return select(is_known(ground), ground, fmax(fmax(fmax(fmax(-infinity, a), b), c), d));
}

/// Returns the altitude from which a bird can climb over the ground of the next minute, or minus
/// infinity if none of that is known.
TERRACAST_LANE_FN Float altitude_to_clear(GridView<const float> heights, Offsets at,
                                          Offsets per_second, float max_climb) {
    Float needed = -infinity;
    TERRACAST_DO_NOT_UNROLL
    for (int seconds = 2; seconds <= 60; seconds += 2) {
        const auto time = static_cast<float>(seconds);
        needed = max(needed, ground_at(heights, mul_add(time, per_second, at)) - max_climb * time);
    }
    return needed;
}

TERRACAST_LANE_FN Vector steering_by_ground(const flock::StepTask& task, const Observer& own,
                                            Float climb, float max_climb) {
    using flock::Course;
    const Mask all = own.bird >= 0;
    const auto point = [&](const flock::GridPoint& first) TERRACAST_LANE_LAMBDA {
        return Offsets{member_of<Course>(all, &first.col, own.bird),
                       member_of<Course>(all, &first.row, own.bird)};
    };
    const Offsets at = point(task.courses->at);
    const Offsets ahead = point(task.courses->ahead);
    const Float height = member_of<Course>(all, &task.courses->height, own.bird);
    const Float kept = flock::metres_per_unit * to_float(own.place.z) - height;
    // Over unknown ground a bird holds its altitude.
    const Float ground = ground_at(task.heights, at);
    const Float below = select(ground > -infinity, ground, kept);
    const Float shortfall =
        max(below, altitude_to_clear(task.heights, at, ahead, max_climb)) - kept;
    const Float lift = (clamped(shortfall / 3.0F, -max_climb, max_climb) - climb) / max_climb;
    const Mask turns = shortfall > 0.25F * height;
    if (!any(turns)) return {0.0F, 0.0F, lift};

    constexpr float diagonal = std::numbers::sqrt2_v<float> / 2;
    const Offsets aside = point(task.courses->left);
    const Float left =
        max(below, altitude_to_clear(task.heights, at, diagonal * (ahead + aside), max_climb));
    const Float right =
        max(below, altitude_to_clear(task.heights, at, diagonal * (ahead - aside), max_climb));
    const Float strength = select(turns, min(shortfall / height, Float{1.0F}), 0.0F);
    const Float leftwards = select(left < right, strength, select(right < left, -strength, 0.0F));
    return {-leftwards * own.course.north, leftwards * own.course.east, lift};
}

/// The birds are of one group, and no species takes more neighbours than there is `room` for.
template <int room>
TERRACAST_LANE_FN Steering steering_of(const flock::StepTask& task, Int birds) {
    const flock::StepTask::Group group = task.group_of(first_of(birds));
    const flock::Traits& traits = task.traits[group.species];
    const Mask all = birds >= 0;
    const Vector direction = directions_of(task.birds, all, birds);
    const Float per_level = inverse_of(distance_from_axis(direction));
    const Observer own{birds,
                       places_of(task.birds, all, birds),
                       {per_level * direction.x, per_level * direction.y},
                       traits.view_cos2,
                       traits.vertical_sin2};
    Steering steering = steering_by_mates<room>(task, own, direction, group);
    if (task.species_count > 1) {
        steering.sum = mul_add(1.0F, steering_by_other_species(task, own, group), steering.sum);
    }
    if (task.heights) {
        const Float climb = direction.z * member_of<flock::Bird>(all, &task.birds->speed, birds);
        steering.sum =
            mul_add(1.0F, steering_by_ground(task, own, climb, traits.max_climb), steering.sum);
    }
    return steering;
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
