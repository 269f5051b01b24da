#pragma once

#include "kernels/solar/sunlight.hpp"

namespace terracast::kernels {

/// Planes that take light, with all that their light depends on besides the time.
class LitPlanes {
public:
    /// Takes the targets of `caster`, which lie within the job's surroundings. `sky_view` must
    /// outlive this object.
    LitPlanes(const RayCaster& caster, const LightJob& job, Receiver receiver,
              GridView<const float> sky_view);

    LightSums sum(const SkyLight& light, bool with_details) {
        return light_.sum(light, with_details, units_);
    }

    float albedo_at(std::size_t index) const {
        return albedos_.view() ? albedos_.view().data[index] : albedo_;
    }

    /// Writes the albedo times the incident light.
    void reflect(const LightSums& sums, float* exitance) const;

private:
    int units_;
    float albedo_;
    Grid<float> albedos_;
    Grid<float> undulation_;
    IncidentLight light_;
};

}  // namespace terracast::kernels
