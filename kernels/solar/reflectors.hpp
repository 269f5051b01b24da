// The cells and walls that a RayCaster's targets see, and the light that leaves them.
#pragma once

#include <vector>

#include "kernels/solar/lit_planes.hpp"
#include "kernels/solar/reflection.hpp"

namespace terracast::kernels {

class Reflectors {
public:
    /// Finds what the targets see of their own DEM, or of the far terrain.
    Reflectors(RayCaster& caster, const LightJob& job, bool is_far);

    /// True if the targets are among the reflecting cells, and so have the same light.
    bool has_targets() const { return has_targets_; }

    /// The progress units of light_up() and reflect() for all bands, and of prepare().
    std::int64_t units() const;

    /// Computes the sky views. Call it before the functions below.
    void prepare();

    /// Returns a copy of the cells' sky view over the targets, where has_targets().
    Grid<float> sky_view_of_targets() const;

    /// Lights the surfaces for up to bands_per_reflection bands. Where has_targets(), it returns
    /// their sums.
    std::vector<LightSums> light_up(std::span<const SkyLight> bands);

    /// Reflects those bands to the targets; see kernels::reflect(). Pass the same `unblocked`
    /// each time.
    void reflect(GridView<float> reflected, GridView<float> unblocked);

private:
    Grid<float> seen_by_targets();
    RayCaster aimed_at(GridView<const float> listed) const;
    Grid<float> listed_walls(int batch) const;
    void light_up_walls(std::span<const SkyLight> bands);

    LightJob job_;
    RayCaster caster_;  ///< The targets'.
    RayCaster of_surfaces_;
    ReflectionJob reflection_;
    bool has_targets_;
    Grid<float> seen_;  ///< Empty if every cell counts.
    Walls walls_;
    Grid<float> sky_view_;
    std::vector<Grid<float>> wall_sky_views_;  ///< One for each batch of walls.
    std::unique_ptr<LitPlanes> cells_;
    Grid<float> cell_exitance_;
    Grid<float> wall_exitance_;
    bool has_reflected_ = false;
};

}  // namespace terracast::kernels
