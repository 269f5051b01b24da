// Shadows and sunlight on terrain. docs/details/sunlight.md has the method.
//
// The Sun is given as one Earth-fixed vector for each time, and the clear sky as a table. Each cell
// then has its own zenith, azimuth, refraction and air. Diffuse light is distributed as by Hay and
// Davies (1980). Result grids follow the conventions of kernels/terrain/horizon.hpp.
#pragma once

#include <array>
#include <cmath>
#include <span>

#include "kernels/terrain/horizon.hpp"

namespace terracast::kernels {

/// The cosine of 89 degrees. Circumsolar light from a lower Sun is treated as coming from
/// this zenith angle.
inline constexpr float least_zenith_cosine = 0.01745F;

/// The Sun's position as seen from the Earth's centre, in the Earth-fixed axes of sites.hpp.
struct Sun {
    std::array<float, 3> direction{};
    float parallax = 0;  ///< The Earth's radius over the Sun's distance.
};

/// The atmosphere's tabulated levels: `count` geopotential heights, `spacing` metres apart,
/// starting `first` spacings above `bottom`.
struct AirLevels {
    /// Below the bottom and above the top, the air stays the same.
    static constexpr float bottom = -1000;
    static constexpr float top = 11'000;

    float spacing = 1;
    int first = 0;
    int count = 2;

    /// Returns a single level at `height`, rounded to the nearest metre.
    static AirLevels only(double height) {
        return {1, static_cast<int>(std::lround(height - bottom)), 1};
    }

    double height(int level) const { return bottom + double{spacing} * (first + level); }
};

struct Air {
    AirLevels levels;
    /// The relative air density (P / 1010 hPa) (283 K / T), which scales refraction. It is one row,
    /// with an entry for each level.
    GridView<const float> density;
    /// For each target, the metres by which sea level lies above the DEM's zero. By default, none.
    GridView<const float> undulation;
};

/// Clear-sky irradiance in W/m2 at 1 AU. The two diffuse parts are for level ground, divided by the
/// zenith's cosine, which keeps them smooth near the horizon.
struct ClearLight {
    float direct_normal = 0;
    float circumsolar = 0;
    float isotropic = 0;
};

/// A lookup table of clear-sky irradiance. Its columns are evenly spaced in the square root of the
/// apparent zenith's cosine, and so are densest where the light changes most. It has a row for each
/// air level, and these rows repeat for each further albedo.
struct ClearSky {
    GridView<const ClearLight> table;
    int albedos = 1;  ///< The number of albedos. If several, they are evenly spaced from 0 to 1.
};

/// One time step of a LightSum, with the weights that it applies to the clear-sky irradiance.
struct TimeStep {
    Sun sun;
    float direct = 1;
    float diffuse = 1;
    float cloud = 0;  ///< The weight of direct plus diffuse light that clouds pass on as diffuse.
    float circumsolar_scale =
        1;  ///< Scales the clear sky's circumsolar fraction of the diffuse light.
    float hours = 0;
};

struct ShadowJob {
    Sun sun;
    /// If `air.density` is null, the Sun appears in the direction `fixed` from every cell.
    Air air;
    Direction fixed;
    Receiver receiver;
};

struct ShadowGrids {
    GridView<float> lit;         ///< 1 in sunlight, 0 in shadow.
    GridView<float> azimuth;     ///< The Sun's apparent azimuth, in degrees.
    GridView<float> elevation;   ///< The Sun's apparent elevation, in degrees.
    GridView<float> incidence;   ///< The cosine of the Sun's angle to the receiver's normal.
    GridView<float> air_height;  ///< The receiver's geopotential height, in metres.
};

/// Computes shadows and the Sun's apparent position at one time. Each target is one
/// unit of progress.
void shadow(RayCaster& caster, const ShadowJob& job, const ShadowGrids& grids);

struct LightJob {
    Air air;
    Receiver receiver;
    /// The receiver's sky view factor. Where it is nodata, so are the results.
    GridView<const float> sky_view;
    float albedo = 0;
    GridView<const float> albedos;  ///< An optional albedo for each target, in place of `albedo`.
};

struct LightGrids {
    GridView<float> global;
    GridView<float> direct;
    GridView<float> diffuse;
    GridView<float> reflected;
    GridView<float> sun_hours;
};

/// Accumulates sunlight over any number of moments, in constant memory.
class LightSum {
public:
    /// The grids must outlive the LightSum.
    LightSum(RayCaster& caster, const LightJob& job, const LightGrids& grids);

    /// Sets the clear-sky table for later calls of add(). The table must stay alive while it
    /// is in use.
    void use(const ClearSky& sky);

    /// Adds at most rays_per_pass moments, plus `isotropic_light`: isotropic sky light that is the
    /// same for every cell. Each target advances the progress by `units`.
    void add(std::span<const TimeStep> time_steps, float isotropic_light, int units);

    /// Copies the sums to the host's grids, and restarts them from zero. Call add() at
    /// least once first.
    void fetch();

private:
    RayCaster* caster_;
    LightJob job_;
    std::array<Mirror<const float>, 4> inputs_;
    std::array<Mirror<float>, 5> sums_;
    int albedos_ = 1;
    Mirror<const ClearLight> table_{{}, GridView<const ClearLight>{}};
    bool is_empty_ = true;
};

}  // namespace terracast::kernels
