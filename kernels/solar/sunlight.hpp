// Shadows and sunlight on terrain. docs/details/sunlight.md has the method.
//
// The Sun comes as one Earth-fixed vector for each time, and the clear sky as a table. Each cell
// then has its own zenith, azimuth, refraction and air. The sky's light is spread as by Hay and
// Davies (1980). Results are as in horizon.hpp.
#pragma once

#include <array>
#include <cmath>
#include <span>

#include "kernels/terrain/horizon.hpp"

namespace terracast::kernels {

/// That of 89 degrees. The light from around a lower Sun is taken to come from this high.
inline constexpr float least_zenith_cosine = 0.01745F;

/// From the Earth's centre, in the axes of sites.hpp.
struct Sun {
    std::array<float, 3> direction{};
    float parallax = 0;  ///< The Earth's radius over the Sun's distance.
};

/// Evenly spaced geopotential heights: the `first`th and later ones, counted from `bottom`.
struct AirLevels {
    /// Below the bottom and above the top, the air stays the same.
    static constexpr float bottom = -1000;
    static constexpr float top = 11'000;

    float spacing = 1;
    int first = 0;
    int count = 2;

    /// One level alone, to the nearest metre.
    static AirLevels only(double height) {
        return {1, static_cast<int>(std::lround(height - bottom)), 1};
    }

    double height(int level) const { return bottom + double{spacing} * (first + level); }
};

struct Air {
    AirLevels levels;
    /// In one row, for each level: (P / 1010 hPa) (283 K / T), which scales refraction.
    GridView<const float> density;
    /// For each target, the metres by which sea level lies above the DEM's zero. By default, none.
    GridView<const float> undulation;
};

/// W/m2 at 1 AU. The sky's parts are on level ground, and divided by the zenith's cosine, which
/// leaves them smooth near the horizon.
struct ClearLight {
    float direct_normal = 0;
    float circumsolar = 0;
    float isotropic = 0;
};

/// Its columns are evenly spaced in the square root of the apparent zenith's cosine, and so are
/// densest where the light changes most. It has a row for each of the air's levels, and these
/// again for each further albedo.
struct ClearSky {
    GridView<const ClearLight> table;
    int albedos = 1;  ///< If several, they are evenly spaced from 0 to 1.
};

/// One time of a sum, and what each W/m2 of the table counts for in it.
struct Moment {
    Sun sun;
    float direct = 1;
    float diffuse = 1;
    float cloud = 0;  ///< The direct and the diffuse light together, sent on as diffuse by clouds.
    float halo = 1;   ///< How much of a clear sky's share of the diffuse light is around the Sun.
    float hours = 0;
};

struct ShadowJob {
    Sun sun;
    Air air;  ///< With no density, `fixed` is where the Sun appears from every cell.
    Direction fixed;
    Receiver receiver;
};

struct ShadowGrids {
    GridView<float> lit;         ///< 1 or 0.
    GridView<float> azimuth;     ///< Of the Sun as it appears, in degrees,
    GridView<float> elevation;   ///< likewise.
    GridView<float> incidence;   ///< The cosine of its angle to the receiver's normal.
    GridView<float> air_height;  ///< Geopotential metres.
};

/// Each target is one unit of progress.
void shadow(RayCaster& caster, const ShadowJob& job, const ShadowGrids& grids);

struct LightJob {
    Air air;
    Receiver receiver;
    GridView<const float> sky_view;  ///< The receiver's. Where it is nodata, so are the results.
    float albedo = 0;
    GridView<const float> albedos;  ///< For each target, in place of `albedo`.
};

struct LightGrids {
    GridView<float> global;
    GridView<float> direct;
    GridView<float> diffuse;
    GridView<float> reflected;
    GridView<float> sun_hours;
};

/// Sums of light over any number of moments, in the same memory.
class LightSum {
public:
    /// The grids must outlive it.
    LightSum(RayCaster& caster, const LightJob& job, const LightGrids& grids);

    /// For the moments that follow. The table must last as long as it is used.
    void use(const ClearSky& sky);

    /// Adds at most rays_per_pass moments, and light that comes evenly from the sky to every cell.
    /// Each target advances the progress by `units`.
    void add(std::span<const Moment> moments, float even_light, int units);

    /// Brings the sums into the grids, and starts from zero. add() must have been called.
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
