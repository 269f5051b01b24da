// Elastic waves in a plane, as a leapfrog model: velocities and stresses on a staggered grid, of
// the fourth order in space and the second in time. docs/details/elastic-waves.md has the scheme.
//
// Here x runs along the rows and y down the columns. The normal stresses lie at a cell's centre, vx
// on its right face, vy on its lower face, and the shear stress at its lower right corner. Stresses
// are divided by an impedance, so that all fields have the unit of a velocity.
#pragma once

#include <array>

#include "kernels/stencil/leapfrog/pool.hpp"

namespace terracast::kernels {

extern const cuda::Fatbin waves_elastic_fatbin;

struct Elastic {
    static constexpr cuda::Symbol kernel{&waves_elastic_fatbin, "elastic_steps"};

    /// The first stage changes the velocities, and the second the stresses.
    enum Field : std::uint8_t {
        vx,
        vy,
        sxx,
        syy,
        sxy,
        peak,  ///< Of the square of the speed at the centre
        usual_planes,
    };
    static constexpr int stage_of(int field) { return field <= vy ? 0 : 1; }

    /// The first five hold 9/8 dt / h as a factor.
    enum Ground : std::uint8_t {
        buoyancy_x,
        buoyancy_y,
        twice_mu,
        lambda,
        mu_at_corner,
        /// A bit for each stress that the velocities of the cell read, if its own difference along
        /// that axis has two points and not four.
        shortened,
        relaxing,  ///< The share of the moduli that relaxes
        relaxing_at_corner,
        ground_planes,
    };

    static constexpr Span usual_ground_of(int stage) {
        return stage == 0 ? Span{buoyancy_x, twice_mu} : Span{twice_mu, shortened};
    }

    /// The first of the four bits of a difference in `shortened`.
    static constexpr int bit_of(int axis, bool is_shear) { return 4 * axis + (is_shear ? 8 : 0); }

    /// The bits of a tile's kind, beside leapfrog::plain.
    enum Kind : std::uint8_t { has_surface = 2, absorbs_x = 4, absorbs_y = 8 };

    /// An absorbing tile keeps what each velocity will lose in its next stage.
    static constexpr int kept_planes = 2;

    /// The absorbing layers along one axis, with a value for each column or row. One more value
    /// lies before the tables, and one after them.
    struct Layers {
        enum Table : std::uint8_t {
            at_centre,  ///< These two are the factors on differences.
            at_face,
            viscosity,
            tables,
        };
        const float* values = nullptr;
        int length = 0;

        constexpr const float* table(int index) const {
            return values + 1 + std::ptrdiff_t{index} * length;
        }
    };

    /// Smaller values become 0, which keeps even their squares clear of denormal numbers. The
    /// sources add about 1 in a step.
    static constexpr float least_value = 1e-16F;
    static constexpr float greatest_value = 1e15F;

    std::array<Layers, 2> layers;

    // These are planes after the usual ones, or 0 if there are none.
    int relaxation = 0;  ///< One for each stress
    int beam = 0;        ///< The sum of the energy flux, and then the shear stress at the centre
    int arrival = 0;     ///< 1 + the first step that passes the threshold

    float half_relaxed = 0;  ///< dt over twice the relaxation time
    float threshold = 0;     ///< As a share of `peak`, which an earlier pass must have found
    bool keeps_maps = true;

    constexpr bool is_plain() const {
        return relaxation == 0 && beam == 0 && arrival == 0 && keeps_maps;
    }
};

}  // namespace terracast::kernels
