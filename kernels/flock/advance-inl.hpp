// Moves one bird, and records its step. Each record takes the whole segment, and not its end.
#if defined(TERRACAST_FLOCK_ADVANCE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_FLOCK_ADVANCE_INL
#undef TERRACAST_FLOCK_ADVANCE_INL
#else
#define TERRACAST_FLOCK_ADVANCE_INL
#endif

#include "kernels/core/atomics-inl.hpp"
#include "kernels/flock/flight.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// Shares `length` among the cells that a segment crosses (Amanatides and Woo 1987).
TERRACAST_LANE_FN void add_to_cells(std::uint64_t* sums, Window grid, flock::GridPoint from,
                                    flock::GridPoint to, int length) {
    const auto cell_of = [&](flock::GridPoint at) {
        return Cell{std::clamp(static_cast<int>(at.col), 0, grid.cols - 1),
                    std::clamp(static_cast<int>(at.row), 0, grid.rows - 1)};
    };
    const auto share_at_border = [](int cell, int last, float start, float end) {
        return cell == last
                   ? infinity
                   : (static_cast<float>(cell + (last > cell ? 1 : 0)) - start) / (end - start);
    };
    const Cell last = cell_of(to);
    int done = 0;
    for (Cell cell = cell_of(from);;) {
        const float across = share_at_border(cell.col, last.col, from.col, to.col);
        const float down = share_at_border(cell.row, last.row, from.row, to.row);
        const float share = std::min({across, down, 1.0F});
        const int reached =
            share < 1
                ? std::clamp(static_cast<int>(share * static_cast<float>(length)), done, length)
                : length;
        atomic_add(sums[std::int64_t{cell.row} * grid.cols + cell.col], reached - done);
        if (cell == last) return;
        done = reached;
        if (across < down) {
            cell.col += last.col > cell.col ? 1 : -1;
        } else {
            cell.row += last.row > cell.row ? 1 : -1;
        }
    }
}

TERRACAST_LANE_FN void count_transits(const flock::StepTask& task, int group, flock::Place from,
                                      flock::Place to) {
    flock::for_each_rotor_near(task, from, [&](int index) {
        const flock::Rotor rotor = task.rotors[index];
        const flock::Velocity start = flock::metres_between(rotor.hub, from);
        const flock::Velocity end = flock::metres_between(rotor.hub, to);
        const float before = dot(start, task.upwind);
        const float after = dot(end, task.upwind);
        if ((before < 0) == (after < 0)) return;
        const flock::Velocity crossing = start + (before / (before - after)) * (end - start);
        if (dot(crossing, crossing) > rotor.radius * rotor.radius) return;
        atomic_add(task.transits[2 * (std::int64_t{group} * task.rotor_count + index) +
                                 (before < 0 ? 1 : 0)],
                   1);
    });
}

/// `reach` is that of the search for its mates.
TERRACAST_LANE_FN void advance(const flock::StepTask& task, int number, flock::Velocity steering,
                               float reach, flock::Tally& tally) {
    using namespace flock;
    const StepTask::Group group = task.group_of(number);
    const Traits& traits = task.traits[group.species];
    if (const int stride = divide_up(traits.birds.size(), reporters);
        group.member == 0 && (number - traits.birds.first) % stride == 0) {
        task.reaches[group.species * reporters + (number - traits.birds.first) / stride] = reach;
    }
    const Bird old = task.birds[number];
    Course course = task.courses[number];
    course.reach = reach;
    const GridPoint from = course.at;
    Bird bird = turned(task, number, old, traits,
                       steering + steering_by_world(task, number, old, traits, course.goal));
    const Velocity way = task.time_step * over_ground(task, bird);
    bird.place = moved(old.place, way);
    if (task.box > 0) keep_in_box(task.box, bird);
    set_course(task, bird, course);
    if (const float share = share_on(task.grid, from, course.at); task.box == 0 && share < 1) {
        bird.place = moved(old.place, share * way);
        set_course(task, bird, course);
        bird.is_flying = 0;
        atomic_add(tally.left, 1);
    }
    const float metres = length_of(level(metres_between(old.place, bird.place)));
    if (task.aim == Aim::goal && bird.is_flying != 0 &&
        length_of(level(metres_between(bird.place, {course.goal.col, course.goal.row}))) <=
            std::max(task.goal_radius, metres)) {
        bird.is_flying = 0;
        atomic_add(tally.arrived, 1);
    }
    float height = metres_per_unit * static_cast<float>(bird.place.z);
    if (task.heights) height -= ground_under(task.heights, course.at);
    if (task.heights && height < least_height) {
        bird.place = moved(bird.place, {0, 0, least_height - height});
        height = least_height;
        atomic_add(tally.lifts, 1);
    }
    task.next[number] = bird;
    task.courses[number] = course;

    const Recording& recording = task.recording;
    const auto length = static_cast<int>(floorf(lengths_per_metre * metres + 0.5F));
    const int height_class =
        height >= 0
            ? static_cast<int>(std::min(height / recording.class_height, height_classes - 1.0F))
            : height_classes;
    atomic_add(tally.flown[height_class], length);
    if (recording.has_density) add_to_cells(task.density, task.grid, from, course.at, length);
    if (recording.has_rotor_density && height >= recording.rotor_bottom &&
        height <= recording.rotor_top) {
        add_to_cells(task.rotor_density, task.grid, from, course.at, length);
    }
    count_transits(task, task.index_of(group), old.place, bird.place);
    if (course.trail >= 0) {
        TrailPoint* const trail = task.trails + std::int64_t{course.trail} * recording.points;
        const float lowest = fminf(trail[recording.point_at(task.step - 1)].lowest, height);
        trail[recording.point_at(task.step)] = {bird.place, height, lowest, bird.speed, task.step};
    }
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
