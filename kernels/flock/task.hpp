// One step of all birds, as the back ends see it. Birds are numbered by member, then by species.
#pragma once

#include "kernels/core/gpu/cuda.hpp"
#include "kernels/core/progress.hpp"
#include "kernels/core/spatial_hash.hpp"
#include "kernels/flock/records.hpp"

namespace terracast::kernels {
extern const cuda::Fatbin flock_fatbin;
}

namespace terracast::kernels::flock {

struct alignas(32) Bird {
    Place place;
    int is_flying;
    Vector3<float> direction;
    float speed;  ///< Through the air
};

/// What only the bird itself needs.
struct Course {
    GridPoint at;
    GridPoint ahead;  ///< The way of one second over the ground
    GridPoint left;   ///< The same, turned to the left
    float height;     ///< The one that it keeps
    float reach = 0;  ///< Of its last search for mates, in squared units
    int trail;
    Cell goal;
};

/// A bird in the spatial hash.
struct alignas(16) Entry {
    Place place;
    int bird;
};

/// A Species for the formulas.
struct Traits {
    Span birds;        ///< Within a member
    int shift;         ///< Its cells in the spatial hash are 2^shift units wide.
    float straggling;  ///< The squared reach beyond which a bird is a straggler
    int neighbours;
    bool is_predator;
    float speed, min_speed, max_speed, thrust, max_climb;
    float sight, separation, species_distance, predator_distance;
    float cohesion, alignment;
    float noise;               ///< In a step
    float turn_cos, turn_sin;  ///< Of the greatest turn in a step
    float view_cos2;           ///< The signed square of the cosine of half the view
    float vertical_sin2;
};

/// How many birds of each species report how far they searched, to choose the size of its cells.
inline constexpr int reporters = 64;

/// Threads add to several tallies, so that few wait for each other.
inline constexpr int tally_copies = 256;

struct StepTask {
    int step = 0;  ///< The one that is being taken, from 1
    int seed = 0;
    float time_step = 0;
    int bird_count = 0;
    int per_member = 0;
    int species_count = 0;
    const Traits* traits = nullptr;
    const Bird* birds = nullptr;
    Bird* next = nullptr;
    Course* courses = nullptr;

    SpatialHash hash;
    int* starts = nullptr;
    Entry* entries = nullptr;
    float* reaches = nullptr;

    Window grid;
    Lattice lattice;
    GridView<const float> heights;
    int box = 0;
    Vector3<float> wind;
    Vector3<float> upwind;
    Aim aim = Aim::none;
    float goal_radius = 0;
    float avoidance = 0;
    int rotor_count = 0;
    const Rotor* rotors = nullptr;
    const int* rotor_starts = nullptr;  ///< For each node of the lattice, into `rotors_near`
    const int* rotors_near = nullptr;

    Recording recording;
    Tally* tallies = nullptr;
    std::uint64_t* density = nullptr;
    std::uint64_t* rotor_density = nullptr;
    std::uint64_t* transits = nullptr;
    TrailPoint* trails = nullptr;

    /// A species within a member.
    struct Group {
        int member;
        int species;
    };

    constexpr Group group_of(int bird) const {
        Group group{bird / per_member, 0};
        while (bird - group.member * per_member >= traits[group.species].birds.end) ++group.species;
        return group;
    }
    constexpr int index_of(Group group) const {
        return group.member * species_count + group.species;
    }
    constexpr Span birds_of(Group group) const {
        const Span own = traits[group.species].birds;
        return {group.member * per_member + own.first, group.member * per_member + own.end};
    }

    /// Returns a bird's slot in the spatial hash, or -1 after it has ended, and then keeps it so.
    constexpr int slot_for(int bird) const {
        const Bird own = birds[bird];
        if (own.is_flying == 0) return next[bird] = own, -1;
        const Group group = group_of(bird);
        const int shift = traits[group.species].shift;
        return hash.slot_of(own.place.x >> shift, own.place.y >> shift, own.place.z >> shift,
                            index_of(group));
    }
};

/// A search keeps this many mates in registers, or else most_neighbours.
inline constexpr int few_neighbours = 8;

/// What the CPU keeps from step to step.
struct CpuWork {
    std::vector<int> slots;
    std::vector<std::pair<std::uint64_t, int>> order;  ///< Birds that were near each other of late
};

void step_on_cpu(const StepTask& task, bool has_few_neighbours, CpuWork& work, Progress& progress);

/// The CUDA kernels that sort the birds also take this.
struct Sorting {
    int* counts;  ///< Of each slot; zeros between steps
    int* sums;    ///< Of each block's slots
    Cell* ranks;  ///< Each bird's slot, and its place within it. A straggler's slot ends as -1.
    int* stragglers;
    int* straggler_count;
};

inline constexpr int threads_per_block = 128;
inline constexpr int fliers_per_block = 32;  ///< One warp, since their times differ widely
inline constexpr int slots_per_block = 1024;

using StepKernel = cuda::Kernel<StepTask, Sorting>;

}  // namespace terracast::kernels::flock
