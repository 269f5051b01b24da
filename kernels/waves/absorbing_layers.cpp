#include "kernels/waves/absorbing_layers.hpp"

#include <cmath>

namespace terracast::kernels::waves {

std::vector<float> absorbing_layers(const Layout& layout, int axis, double wavelength) {
    using L = Elastic::Layers;
    const Window inside = layout.medium;
    const Span own =
        axis == 0 ? Span{inside.col, inside.end_col()} : Span{inside.row, inside.end_row()};
    const int cells = axis == 0 ? layout.all.cols : layout.all.rows;
    const int length = leapfrog::tile_cols * divide_up(cells, leapfrog::tile_cols);
    // The last cell must be longer than the longest waves. These numbers gave the least echoes from
    // half-spaces, plates and soil over rock.
    const double compression = std::clamp(std::log(wavelength) + 1, 6.0, 14.0);
    constexpr double strength = 0.022;
    // A free edge has one cell of vacuum, and no layer.
    const auto depth_of = [&](double place) {
        return std::max({own.first > 1 ? own.first - place : 0,
                         cells - own.end > 1 ? place - own.end : 0, 0.0});
    };
    // Beyond the layer, the columns of a plane wave step by themselves.
    const auto factor_at = [&](double place) {
        const double share = depth_of(place) / layout.absorbing_cells;
        return share > 1 ? 0 : std::exp(-compression * share * share);
    };
    std::vector<float> values(2 + std::size_t{L::tables} * length);
    const GridView<float> tables{values.data() + 1, length, L::tables};
    for (int index = 0; index < length; ++index) {
        const double centre = index + 0.5;
        tables[{index, L::at_centre}] = static_cast<float>(factor_at(centre));
        tables[{index, L::at_face}] = static_cast<float>(factor_at(centre + 0.5));
        if (depth_of(centre) < 2 || depth_of(centre) > layout.absorbing_cells) continue;
        const double greatest = std::max(factor_at(centre - 1), factor_at(centre + 1));
        tables[{index, L::viscosity}] = static_cast<float>(strength * (1 - greatest) / greatest);
    }
    return values;
}

}  // namespace terracast::kernels::waves
