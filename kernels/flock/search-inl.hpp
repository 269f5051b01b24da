// Finds the birds around a bird, outwards through the rows of the spatial hash. The birds in the
// lanes are of one group, and best near each other. What is found does not depend on the size of
// the cells.
#if defined(TERRACAST_FLOCK_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_FLOCK_SEARCH_INL
#undef TERRACAST_FLOCK_SEARCH_INL
#else
#define TERRACAST_FLOCK_SEARCH_INL
#endif

#include "kernels/flock/task.hpp"
#include "kernels/rays/vector-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// Returns a member of each lane's struct. `first` points to that member of the first struct.
template <class Struct, class T>
TERRACAST_LANE_FN auto member_of(Mask wanted, const T* first, Int index) {
    return gather(wanted, first, index * static_cast<int>(sizeof(Struct) / sizeof(T)));
}

struct Places {
    Int x;
    Int y;
    Int z;

    /// In units, as all lengths of a search are.
    TERRACAST_LANE_FN Vector to(const Places& other) const {
        return {to_float(other.x - x), to_float(other.y - y), to_float(other.z - z)};
    }
};

TERRACAST_LANE_FN Places places_of(const flock::Bird* birds, Mask wanted, Int index) {
    return {member_of<flock::Bird>(wanted, &birds->place.x, index),
            member_of<flock::Bird>(wanted, &birds->place.y, index),
            member_of<flock::Bird>(wanted, &birds->place.z, index)};
}

TERRACAST_LANE_FN Vector directions_of(const flock::Bird* birds, Mask wanted, Int index) {
    return {member_of<flock::Bird>(wanted, &birds->direction.x, index),
            member_of<flock::Bird>(wanted, &birds->direction.y, index),
            member_of<flock::Bird>(wanted, &birds->direction.z, index)};
}

/// Returns 1 / length, or 0 for no length.
TERRACAST_LANE_FN Float inverse_of(Float length) {
    return select(length > 0.0F, 1.0F / length, 0.0F);
}

struct Observer {
    Int bird;
    Places place;
    EastNorth course;  ///< A unit vector
    float view_cos2;
    float vertical_sin2;

    TERRACAST_LANE_FN Mask sees(const Vector& offset, Float squared) const {
        const Float ahead = dot(course, {offset.x, offset.y});
        return ahead * abs(ahead) >= view_cos2 * mul_add(offset.x, offset.x, offset.y * offset.y) &&
               offset.z * offset.z <= vertical_sin2 * squared;
    }
};

/// Calls `visit(bird, offset, squared distance, mask)` for each bird of a group that any lane sees
/// within its `reach`, which is squared too. The visitor may shrink that.
template <class Visit>
TERRACAST_LANE_FN void search(const flock::StepTask& task, const Observer& own,
                              flock::StepTask::Group group, const Float& reach, Visit visit) {
    const int shift = task.traits[group.species].shift;
    const Span birds = task.birds_of(group);
    const auto side = static_cast<float>(1 << shift);
    const int middle_y = first_of(own.place.y) >> shift;
    const int middle_z = first_of(own.place.z) >> shift;
    const Float y = to_float(own.place.y - (middle_y << shift));
    const Float z = to_float(own.place.z - (middle_z << shift));
    for (int ring = 0;; ++ring) {
        const float outer = side * static_cast<float>(ring);
        const Float clear = max(min(min(y, z) + (outer - side), outer - max(y, z)), Float{0.0F});
        if (!any(clear * clear <= reach)) return;
        for (int up = -ring; up <= ring; ++up) {
            const float bottom = side * static_cast<float>(up);
            const Float gap_z = max(max(bottom - z, z - (bottom + side)), Float{0.0F});
            for (int north = -ring; north <= ring;
                 north += up == -ring || up == ring ? 1 : 2 * ring) {
                const float south = side * static_cast<float>(north);
                const Float gap_y = max(max(south - y, y - (south + side)), Float{0.0F});
                // The slack is for rounding.
                const Float left = 1.00001F * reach - mul_add(gap_y, gap_y, gap_z * gap_z);
                const Mask reaches = left >= 0.0F;
                if (!any(reaches)) continue;
                const Int along = truncated(sqrt(max(left, Float{0.0F}))) + 1;
                constexpr int far = std::numeric_limits<int>::max();
                const int first = least_of(select(reaches, own.place.x - along, far)) >> shift;
                const int last = greatest_of(select(reaches, own.place.x + along, -far)) >> shift;
                const int slot =
                    task.hash.slot_of(first, middle_y + north, middle_z + up, task.index_of(group));
                const SpatialHash::Row row = task.hash.row(task.starts, slot, last - first + 1);
                for (int index = 0; index < row.size(); ++index) {
                    const flock::Entry other = task.entries[row[index]];
                    if (other.place.y >> shift != middle_y + north ||
                        other.place.z >> shift != middle_z + up || !birds.contains(other.bird)) {
                        continue;
                    }
                    const Vector offset =
                        own.place.to({other.place.x, other.place.y, other.place.z});
                    const Float squared = dot(offset, offset);
                    const Mask seen =
                        squared <= reach && own.bird != other.bird && own.sees(offset, squared);
                    if (any(seen)) visit(other.bird, offset, squared, seen);
                }
            }
        }
    }
}

/// The nearest birds so far, the farthest last. Ties go to the lower number.
template <int room>
struct Nearest {
    static constexpr int nobody = std::numeric_limits<int>::max();

    struct Slot {
        Float squared;  ///< -1 for the slots that are not wanted, which so stay empty
        Int bird;
    };
    std::array<Slot, room> slots;

    template <int... index>
    TERRACAST_LANE_FN Nearest(int count, float reach,
                              std::integer_sequence<int, index...> /*slots*/)
        : slots{Slot{index < room - count ? -1 : reach, nobody}...} {}

    TERRACAST_LANE_FN Nearest(int count, const flock::StepTask& task, const Observer& own,
                              flock::StepTask::Group group, float reach)
        : Nearest(count, reach, std::make_integer_sequence<int, room>()) {
        const auto insert = [&](int bird, const Vector& /*offset*/, Float squared,
                                Mask seen) TERRACAST_LANE_LAMBDA {
            const Float own_key = select(seen, squared, infinity);
            const auto precedes = [&](const Slot& slot) TERRACAST_LANE_LAMBDA {
                return own_key < slot.squared || (own_key <= slot.squared && Int{bird} < slot.bird);
            };
            Mask here = precedes(slots[room - 1]);
            TERRACAST_UNROLL
            for (int index = room - 1; index > 0; --index) {
                const Mask earlier = precedes(slots[index - 1]);
                slots[index] = {
                    max(slots[index - 1].squared, min(own_key, slots[index].squared)),
                    select(earlier, slots[index - 1].bird, select(here, bird, slots[index].bird))};
                here = earlier;
            }
            slots[0] = {min(own_key, slots[0].squared), select(here, bird, slots[0].bird)};
        };
        search(task, own, group, slots[room - 1].squared, insert);
    }
};

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
