#include "engine/terrain/outlook.hpp"

#include "engine/catalogue/bindings.hpp"

namespace terracast {

Parameter curvature_parameter(bool& member) {
    return {"curvature", "Allow for the Earth's curvature",
            "Lower distant ground by the Earth's curvature, less refraction.", bind::flag(member),
            Presence::advanced};
}

Parameter refraction_parameter(double& member) {
    return {"refraction", "Refraction coefficient",
            "How much the air bends sight lines, as a share of the Earth's curvature: 1/7 for "
            "light, 0.25 for radio.",
            bind::number(member, "", {-4, 1}), Presence::advanced};
}

}  // namespace terracast
