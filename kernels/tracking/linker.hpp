// Links the objects of one frame after another into tracks (Crocker and Grier 1996; Spataro 2017).
//
// A track and an object within the distance R are a candidate. Its cost is d^2 + w R^2 (1 - IoU),
// where IoU is the intersection over union of their boxes.
#pragma once

#include <span>

#include "kernels/core/grid.hpp"
#include "kernels/core/vector3.hpp"
#include "kernels/tracking/assignment.hpp"

namespace terracast::kernels::tracking {

struct Linking {
    double max_distance = 0;
    int max_gap = 0;  ///< The frames that a track may miss
    bool is_optimal = true;
    double shape_weight = 0;
    bool predicts = false;  ///< Distances count from where a track's last velocity puts it.
    int period = 0;         ///< Of columns that wrap
    std::size_t most_candidates = 1 << 28;
};

/// Thrown when a frame has over Linking::most_candidates.
class TooManyCandidates : public std::length_error {
public:
    TooManyCandidates() : std::length_error("A frame has too many candidates.") {}
};

struct Sighting {
    Vector3<double> place;  ///< In metres, on a plane or fixed to the Earth
    Window box;
};

struct Link {
    int previous = -1;  ///< The track's last object, counted over all frames, or -1 for a new track
    float distance = 0;  ///< The one that was compared with Linking::max_distance
};

class Linker {
public:
    explicit Linker(const Linking& linking) : linking_(linking) {}

    /// Returns the link of each object. Frames and times must rise.
    std::vector<Link> link(std::int64_t frame, double time, std::span<const Sighting> objects,
                           Progress& progress);

private:
    struct Track {
        Sighting last;
        int object = 0;
        std::int64_t frame = 0;
        double time = 0;
        Vector3<double> velocity;
        GridOffset box_velocity;

        Vector3<double> place_at(double now) const { return last.place + (now - time) * velocity; }
    };

    Candidates candidates_for(double time, std::span<const Sighting> objects,
                              Progress& progress) const;
    double cost_of_shape(const Track& track, double time, Window box) const;
    GridOffset between(Window from, Window to) const;

    Linking linking_;
    std::vector<Track> open_;  ///< The oldest first
    int count_ = 0;
};

}  // namespace terracast::kernels::tracking
