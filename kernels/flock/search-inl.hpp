// Finds the birds around a bird, through the rows of the spatial hash. The birds in the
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
    TERRACAST_LANE_FN Vector to(flock::Place other) const {
        return to(Places{other.x, other.y, other.z});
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

/// Returns the cells along an axis that any lane reaches from `own`. They are 2^shift units wide.
TERRACAST_LANE_FN Span cells_within(Float squared_reach, Int own, int shift) {
    constexpr int far = std::numeric_limits<int>::max();
    const Mask reaches = squared_reach >= 0.0F;
    const Int along = truncated(sqrt(max(squared_reach, Float{0.0F}))) + 1;
    return {least_of(select(reaches, own - along, far)) >> shift,
            (greatest_of(select(reaches, own + along, -far)) >> shift) + 1};
}

TERRACAST_LANE_FN Float squared_gap(Int own, int cell, int shift) {
    const Float within = to_float(own - (cell << shift));
    const Float gap = max(max(-within, within - static_cast<float>(1 << shift)), Float{0.0F});
    return gap * gap;
}

/// Calls `use(entry)` for the entries of a row that lie within any lane's `reach`. They are picked
/// out first, without a branch, so that the threads of a warp do the costly part together.
template <class Use>
TERRACAST_LANE_FN void for_each_within(const flock::Entry* entries, SpatialHash::Row row,
                                       const Places& own, const Float& reach, Use use) {
    for (int first = 0; first < row.size(); first += 32) {
        std::uint32_t near = 0;
        for (int index = std::min(first + 32, row.size()) - 1; index >= first; --index) {
            const flock::Entry other = entries[row[index]];
            const Vector offset = own.to(other.place);
            near = 2 * near + (any(dot(offset, offset) <= reach) ? 1 : 0);
        }
        for (; near != 0; near &= near - 1) {
            use(flock::Entry(entries[row[first + lowest_bit(near)]]));
        }
    }
}

/// Calls `visit(bird, offset, squared distance, mask)` for each bird of a group that any lane sees
/// within its `reach`, which is squared too. The visitor may shrink that.
template <class Visit>
TERRACAST_LANE_FN void search(const flock::StepTask& task, const Observer& own,
                              flock::StepTask::Group group, const Float& reach, Visit visit) {
    const int shift = task.traits[group.species].shift;
    const Span birds = task.birds_of(group);
    // The factor is slack for rounding.
    const Span layers = cells_within(1.00001F * reach, own.place.z, shift);
    for (int z = layers.first; z < layers.end; ++z) {
        const Float in_layer = 1.00001F * reach - squared_gap(own.place.z, z, shift);
        const Span rows = cells_within(in_layer, own.place.y, shift);
        for (int y = rows.first; y < rows.end; ++y) {
            const Span cells =
                cells_within(in_layer - squared_gap(own.place.y, y, shift), own.place.x, shift);
            if (cells.end <= cells.first) continue;
            const auto test = [&](const flock::Entry& other) TERRACAST_LANE_LAMBDA {
                if (other.place.y >> shift != y || other.place.z >> shift != z ||
                    !birds.contains(other.bird)) {
                    return;
                }
                const Vector offset = own.place.to(other.place);
                const Float squared = dot(offset, offset);
                const Mask seen =
                    squared <= reach && own.bird != other.bird && own.sees(offset, squared);
                if (any(seen)) visit(other.bird, offset, squared, seen);
            };
            const int slot = task.hash.slot_of(cells.first, y, z, task.index_of(group));
            for_each_within(task.entries, task.hash.row(task.starts, slot, cells.size()), own.place,
                            reach, test);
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
    TERRACAST_LANE_FN Nearest(int count, Float reach,
                              std::integer_sequence<int, index...> /*slots*/)
        : slots{Slot{index < room - count ? Float{-1.0F} : reach, nobody}...} {}

    TERRACAST_LANE_FN Nearest(int count, const flock::StepTask& task, const Observer& own,
                              flock::StepTask::Group group, Float reach)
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

    /// Starts from a `guess` of the reach, and doubles it up to the `sight` while that finds too
    /// few. Both are squared.
    static TERRACAST_LANE_FN Nearest around(int count, const flock::StepTask& task,
                                            const Observer& own, flock::StepTask::Group group,
                                            Float guess, float sight) {
        const auto half_cell = static_cast<float>(1 << (task.traits[group.species].shift - 1));
        TERRACAST_DO_NOT_UNROLL
        for (Float reach = min(guess, Float{sight});;) {
            const Nearest nearest(count, task, own, group, reach);
            const Slot last = nearest.slots[room - 1];
            const Mask is_full = last.bird != nobody;
            if (!any(!is_full && reach < sight)) return nearest;
            const Float wider =
                clamped(4.0F * reach, std::min(half_cell * half_cell, sight), sight);
            reach = select(is_full, last.squared, wider);
        }
    }
};

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
