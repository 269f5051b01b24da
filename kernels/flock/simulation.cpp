#include "kernels/flock/simulation.hpp"

#include <numbers>
#include <numeric>

#include "kernels/flock/flight.hpp"

namespace terracast::kernels::flock {

namespace {

Traits traits_of(const Species& species, int first_bird, double time_step) {
    constexpr double radians = std::numbers::pi / 180;
    const auto single = [](double value) { return static_cast<float>(value); };
    const double turn = radians * std::min(species.max_turn * time_step, 180.0);
    const double view = std::cos(radians * species.view / 2);
    return {
        .birds = {first_bird, first_bird + species.count},
        .shift = 0,
        .straggling = 0,
        .neighbours = species.neighbours,
        .is_predator = species.is_predator,
        .speed = single(species.speed),
        .min_speed = single(species.min_speed),
        .max_speed = single(species.max_speed),
        .thrust = single(species.thrust),
        .max_climb = single(species.max_climb),
        .sight = single(species.sight),
        .separation = single(species.separation),
        .species_distance = single(species.species_distance),
        .predator_distance = single(species.predator_distance),
        .cohesion = single(species.cohesion),
        .alignment = single(species.alignment),
        .noise = single(species.wander * std::sqrt(time_step)),
        .turn_cos = single(std::cos(turn)),
        .turn_sin = single(std::sin(turn)),
        // A full view must not end by rounding.
        .view_cos2 = species.view >= 360 ? -2 : single(view * std::abs(view)),
        .vertical_sin2 = species.vertical_view >= 180
                             ? 2
                             : single(std::pow(std::sin(radians * species.vertical_view / 2), 2))};
}

int shift_for(double metres) {
    return static_cast<int>(std::lround(std::log2(std::max(metres * units_per_metre, 16.0))));
}

/// Keeps the rows that a lone bird searches few. Predators are rare, and may search more.
int least_shift_for(const Species& sought, std::span<const Species> all) {
    double side = sought.sight / 12;
    for (const Species& seeker : all) {
        if (&seeker == &sought) continue;
        if (seeker.is_predator == sought.is_predator) {
            side = std::max(side, seeker.species_distance / 4);
        } else {
            side = std::max(side, seeker.is_predator
                                      ? seeker.sight / 32
                                      : (seeker.predator_distance + sought.max_speed) / 2);
        }
    }
    return shift_for(side);
}

/// Returns how far some birds of a species will search at first, in squared units, by testing all
/// pairs.
std::vector<float> first_reaches(std::span<const Bird> birds, const Traits& traits) {
    constexpr int samples = 8;
    std::vector<float> reaches(reporters);
    std::vector<float> squares;
    const std::size_t last_mate = traits.neighbours > 0 ? traits.neighbours : birds.size();
    for (int sample = 0; sample < samples; ++sample) {
        const Place own = birds[sample * birds.size() / samples].place;
        squares.clear();
        for (const Bird& other : birds) {
            const Velocity offset = metres_between(own, other.place);
            if (const float square = dot(offset, offset); square < traits.sight * traits.sight) {
                squares.push_back(square);
            }
        }
        float square = traits.sight * traits.sight;
        if (last_mate < squares.size()) {
            const auto last = squares.begin() + static_cast<std::ptrdiff_t>(last_mate);
            std::ranges::nth_element(squares, last);
            square = *last;
        }
        reaches[sample] = square * units_per_metre * units_per_metre;
    }
    return reaches;
}

template <class T>
std::vector<T> read_from(Device device, const T* first, std::size_t count) {
    if (!device.gpu || count == 0) return {first, first + count};
    std::vector<T> values(count);
    cuda::copy(values.data(), first, sizeof(T) * count);
    return values;
}

}  // namespace

template <class T>
T* Simulation::on_device(std::span<const T> values) {
    const auto array = std::make_shared<DeviceArray<T>>(device_);
    array->write(values);
    storage_.push_back(array);
    return array->data();
}

template <class T>
T* Simulation::zeros(std::size_t count) {
    const auto array = std::make_shared<DeviceArray<T>>(device_);
    array->grow_to(count);
    storage_.push_back(array);
    return array->data();
}

Simulation::Simulation(const World& world, const Flight& flight, Device device)
    : device_(device),
      task_{.seed = flight.seed,
            .time_step = static_cast<float>(flight.time_step),
            .bird_count = static_cast<int>(flight.starts.size()),
            .species_count = static_cast<int>(flight.species.size()),
            .hash = SpatialHash(flight.starts.size()),
            .grid = world.grid,
            .lattice = world.lattice,
            .box = in_units(world.box),
            .wind = world.wind,
            .upwind = world.upwind,
            .aim = world.aim,
            .goal_radius = static_cast<float>(world.goal_radius),
            .avoidance = static_cast<float>(world.avoidance),
            .rotor_count = static_cast<int>(world.rotors.size()),
            .recording = flight.recording},
      heights_(device, world.heights),
      device_traits_(device),
      birds_{DeviceArray<Bird>(device), DeviceArray<Bird>(device)} {
    for (const Species& species : flight.species) {
        traits_.push_back(traits_of(species, task_.per_member, flight.time_step));
        least_shifts_.push_back(least_shift_for(species, flight.species));
        task_.per_member += species.count;
    }
    release(world, flight);
    place_rotors(world, flight);
    task_.heights = heights_.view();
    task_.lattice.nodes.data = on_device(world.lattice.nodes.cells());

    const std::size_t birds = flight.starts.size();
    const std::size_t slots = task_.hash.slots();
    task_.starts = zeros<int>(slots + 1);
    task_.entries = zeros<Entry>(birds);
    task_.tallies = zeros<Tally>(tally_copies);
    task_.density = zeros<std::uint64_t>(flight.recording.has_density ? world.grid.size() : 0);
    task_.rotor_density =
        zeros<std::uint64_t>(flight.recording.has_rotor_density ? world.grid.size() : 0);
    task_.transits =
        zeros<std::uint64_t>(2 * birds / task_.per_member * traits_.size() * world.rotors.size());
    if (!device.gpu) return;
    sorting_ = {zeros<int>(slots), zeros<int>(slots / slots_per_block), zeros<Cell>(birds),
                zeros<int>(birds), zeros<int>(1)};
    for (const char* const name : {"count_birds", "sum_slots", "scan_slots", "enter_birds",
                                   "fly_with_few", "fly_with_many"}) {
        kernels_.emplace_back(cuda::Symbol{&flock_fatbin, name});
    }
}

void Simulation::release(const World& world, const Flight& flight) {
    const Recording& recording = flight.recording;
    std::vector<Bird> birds;
    std::vector<Course> courses;
    birds.reserve(flight.starts.size());
    courses.reserve(flight.starts.size());
    std::vector<TrailPoint> trails(std::size_t{1} * recording.trails * recording.points);
    task_.traits = traits_.data();
    for (const Start& start : flight.starts) {
        const Traits& traits = traits_[task_.group_of(static_cast<int>(birds.size())).species];
        Bird& bird = birds.emplace_back(Bird{start.place, 1, start.direction, traits.speed});
        Course& course = courses.emplace_back(
            Course{.height = start.height, .trail = start.trail, .goal = start.goal});
        set_course(task_, bird, course);
        const float ground = world.heights ? ground_under(world.heights, course.at) : 0;
        if (!std::isnan(ground)) bird.place.z += in_units(ground);
        if (start.trail < 0) continue;
        const float height = metres_per_unit * static_cast<float>(bird.place.z) - ground;
        trails[std::size_t{1} * start.trail * recording.points] = {bird.place, height, height,
                                                                   bird.speed, 0};
    }
    for (DeviceArray<Bird>& state : birds_) state.write(birds);
    std::vector<float> reaches;
    for (const Traits& traits : traits_) {
        std::ranges::copy(
            first_reaches(std::span(birds).subspan(traits.birds.first, traits.birds.size()),
                          traits),
            std::back_inserter(reaches));
    }
    task_.reaches = on_device<float>(reaches);
    task_.courses = on_device<Course>(courses);
    task_.trails = on_device<TrailPoint>(trails);
}

void Simulation::place_rotors(const World& world, const Flight& flight) {
    if (world.rotors.empty()) return;
    const Lattice& lattice = world.lattice;
    const double fastest =
        std::ranges::max(flight.species, {}, &Species::max_speed).max_speed + length_of(world.wind);
    std::vector<std::vector<int>> lists(lattice.nodes.size());
    for (int index = 0; const auto [hub, radius] : world.rotors) {
        const int reach = in_units(2 * (radius + rotor_margin) +
                                   fastest * std::max<double>(look_ahead, flight.time_step));
        const Cell first = lattice.node_at(hub - Place{reach, reach});
        const Cell last = lattice.node_at(hub + Place{reach, reach});
        for (int row = first.row; row <= last.row; ++row) {
            for (int col = first.col; col <= last.col; ++col) {
                lists[row * lattice.nodes.cols + col].push_back(index);
            }
        }
        ++index;
    }
    std::vector<int> starts{0};
    std::vector<int> near;
    for (const std::vector<int>& list : lists) {
        near.insert(near.end(), list.begin(), list.end());
        starts.push_back(static_cast<int>(near.size()));
    }
    task_.rotors = on_device<Rotor>(world.rotors);
    task_.rotor_starts = on_device<int>(starts);
    task_.rotors_near = on_device<int>(near);
}

/// Cells are a few times as wide as the search for mates reaches, however dense the flocks have
/// grown: a row of cells costs as much as many birds in it, above all on a GPU. The lower quartile
/// stands for the reach, since stragglers would spoil a mean.
void Simulation::fit_cells() {
    const double reaches_in_cell = device_.gpu ? 4 : 2.4;
    const std::vector<float> all = read_from(device_, task_.reaches, reporters * traits_.size());
    for (std::size_t species = 0; species < traits_.size(); ++species) {
        std::vector<float> reaches;
        std::ranges::copy_if(std::span(all).subspan(reporters * species, reporters),
                             std::back_inserter(reaches), [](float each) { return each > 0; });
        std::ranges::sort(reaches);
        const float squared = reaches.empty() ? 0 : reaches[reaches.size() / 4];
        const double side = reaches_in_cell * metres_per_unit * std::sqrt(squared);
        traits_[species].shift = std::max(least_shifts_[species], shift_for(side));
        traits_[species].straggling = 4 * squared;
    }
    device_traits_.write(traits_);
    task_.traits = device_traits_.data();
}

void Simulation::step_on_cuda(bool has_few_neighbours) {
    const auto launch = [&](int kernel, int threads, int per_block) {
        kernels_[kernel].launch(divide_up(threads, per_block), {per_block},
                                cuda::Stream::of_this_thread(), task_, sorting_);
    };
    const int scanners = task_.hash.slots() / slots_per_block * threads_per_block;
    launch(0, task_.bird_count, threads_per_block);
    launch(1, scanners, threads_per_block);
    launch(2, scanners, threads_per_block);
    launch(3, task_.bird_count, threads_per_block);
    // Any bird may be a straggler, which has a second thread.
    launch(has_few_neighbours ? 4 : 5, 2 * task_.bird_count, fliers_per_block);
}

void Simulation::run(int steps, Progress& progress) {
    const bool has_few_neighbours =
        std::ranges::max(traits_, {}, &Traits::neighbours).neighbours <= few_neighbours;
    const int steps_in_batch = std::clamp(20'000'000 / task_.bird_count, 1, 32);
    for (const int last = task_.step + steps; task_.step < last;) {
        fit_cells();
        const int batch = std::min(last - task_.step, std::clamp(task_.step, 1, steps_in_batch));
        for (int step = 0; step < batch; ++step) {
            task_.birds = birds_.at(task_.step % 2).data();
            task_.next = birds_.at(++task_.step % 2).data();
            if (device_.gpu) {
                step_on_cuda(has_few_neighbours);
            } else {
                step_on_cpu(task_, has_few_neighbours, cpu_work_, progress);
            }
        }
        if (read_from(device_, task_.starts + task_.hash.slots(), 1).front() == 0) return;
        progress.advance(batch);
    }
}

Records Simulation::records() const {
    const Recording& recording = task_.recording;
    const std::size_t cells = task_.grid.size();
    const std::size_t groups = task_.bird_count / task_.per_member * traits_.size();
    Records records{
        {},
        read_from(device_, task_.density, recording.has_density ? cells : 0),
        read_from(device_, task_.rotor_density, recording.has_rotor_density ? cells : 0),
        read_from(device_, task_.transits, 2 * groups * task_.rotor_count),
        read_from(device_, task_.trails, std::size_t{1} * recording.trails * recording.points)};
    Tally& all = records.tally;
    for (const Tally& part : read_from(device_, task_.tallies, tally_copies)) {
        std::ranges::transform(all.flown, part.flown, all.flown.begin(), std::plus());
        all.lifts += part.lifts;
        all.arrived += part.arrived;
        all.left += part.left;
    }
    return records;
}

}  // namespace terracast::kernels::flock
