// Where a run's sources and receivers act, and when each source fires.
#pragma once

#include "engine/tools/waves/section.hpp"
#include "kernels/waves/shots.hpp"

namespace terracast::waves {

struct Site {
    Station station;  ///< With the coordinates of `place`, and with all of its delay
    Place place;
};

class Acquisition {
public:
    /// Reads the sources and the receivers. The options must outlive this object.
    Acquisition(const ElasticWavesOptions& options, const Section& section, double frequency,
                const io::InputContext& context);

    const std::vector<Site>& sources() const { return sources_; }

    /// None if no output needs them.
    const std::vector<Site>& receivers() const { return receivers_; }

    int shot_count() const {
        return options_->shots == Shots::each ? static_cast<int>(sources_.size()) : 1;
    }
    bool sources_listen() const { return !options_->receivers; }
    double last_delay() const;

    std::vector<kernels::waves::Shot> shots(const kernels::waves::Transducers& transducers) const;

    /// The traces go receiver by receiver, and for each field by field.
    void add_receivers(const kernels::waves::Transducers& transducers,
                       kernels::waves::Recording& recording) const;

private:
    void check_plane_wave(const Section& section, const Warn& warn) const;
    void add_delays(const Section& section, const io::InputContext& context);
    kernels::waves::Weights weights_of(const Site& source,
                                       const kernels::waves::Transducers& transducers) const;

    const ElasticWavesOptions* options_;
    std::vector<Site> sources_;
    std::vector<Site> receivers_;
};

/// Refuses options about sources and receivers that do not go together.
void check_acquisition(const ElasticWavesOptions& options);

}  // namespace terracast::waves
