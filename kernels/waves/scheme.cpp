#include "kernels/waves/scheme.hpp"

#include <bit>
#include <cstring>

#include "kernels/core/cutting.hpp"
#include "kernels/waves/absorbing_layers.hpp"

namespace terracast::kernels::waves {

namespace {

using leapfrog::tile_cells;
using leapfrog::tile_cols;
using leapfrog::tile_rows;

constexpr Cell moved(Cell cell, int axis, int by) {
    return {cell.col + (axis == 0 ? by : 0), cell.row + (axis == 1 ? by : 0)};
}

/// The materials of a tile, and of the cells around it that decide its coefficients.
class Surroundings {
public:
    Surroundings() = default;
    Surroundings(const Medium& medium, Cell first, bool beds_are_surfaces)
        : beds_are_surfaces_(beds_are_surfaces) {
        const Window wanted = Window{first.col, first.row, tile_cols, tile_rows}.grown(margin);
        const GridView<Material> own{cells_.data(), wanted.cols, wanted.rows};
        if (overlap(wanted, medium.window()) == wanted) {
            paste(medium.cells.view(), medium.window(), own, wanted);
        } else {
            for_each_cell(own, wanted, [&](Cell cell, Material& each) { each = medium.at(cell); });
        }
    }

    bool is_same_as(const Surroundings& other) const {
        return std::ranges::equal(std::as_bytes(std::span(cells_)),
                                  std::as_bytes(std::span(other.cells_)));
    }

    const Material& operator[](Cell cell) const {
        return cells_[(cell.row + margin) * cols + cell.col + margin];
    }

    /// Elastic::shortened of a cell
    int shortened_at(Cell cell) const {
        int bits = 0;
        for (const int axis : {0, 1}) {
            for (int index = 0; index < 4; ++index) {
                bits |= (is_short_at_centre(moved(cell, axis, index - 1), axis) ? 1 : 0)
                        << (Elastic::bit_of(axis, false) + index);
                bits |= (is_short_at_corner(moved(cell, axis, index - 2), axis) ? 1 : 0)
                        << (Elastic::bit_of(axis, true) + index);
            }
        }
        return bits;
    }

    bool has_surface() const {
        const auto outside =
            std::ranges::count_if(cells_, [&](const Material& each) { return is_outside(each); });
        return outside > 0 &&
               (outside < std::ssize(cells_) || std::ranges::any_of(cells_, &Material::is_void));
    }
    bool is_all_void() const { return std::ranges::all_of(cells_, &Material::is_void); }

private:
    static constexpr int margin = 3;
    static constexpr int cols = tile_cols + 2 * margin;

    bool is_outside(const Material& each) const {
        return each.is_void() || (beds_are_surfaces_ && each.vs == 0);
    }

    /// Four points would reach a face that is still, or one beyond a crack.
    bool is_short_at_centre(Cell cell, int axis) const {
        return (*this)[moved(cell, axis, -1)].is_void() || (*this)[moved(cell, axis, 1)].is_void();
    }

    bool is_short_at_corner(Cell cell, int axis) const {
        const auto voids_beside_face = [&](int by) {
            const Cell first = moved(cell, axis, by);
            return (is_outside((*this)[first]) ? 1 : 0) +
                   (is_outside((*this)[moved(first, 1 - axis, 1)]) ? 1 : 0);
        };
        return voids_beside_face(-1) == 2 || voids_beside_face(2) == 2 ||
               voids_beside_face(0) + voids_beside_face(1) > 0;
    }

    std::array<Material, std::size_t{cols} * (tile_rows + 2 * margin)> cells_{};
    bool beds_are_surfaces_ = false;
};

/// Four points at the corners below a bed hang the fluid on its shear stress as on a weak spring. A
/// slope or a plane wave makes that ring. A level bed keeps them, as in Devito.
bool are_beds_surfaces(const Medium& medium, bool has_plane_wave) {
    const GridView<const Material> cells = medium.cells.view();
    for (int row = 0; row < cells.rows && !has_plane_wave; ++row) {
        const auto fluids =
            std::count_if(cells.row(row), cells.row(row + 1),
                          [](const Material& each) { return each.vs == 0 && !each.is_void(); });
        if (fluids > 0 && fluids < cells.cols) return true;
    }
    return has_plane_wave;
}

struct Corner {
    double mu = 0;
    double relaxing = 0;
};

/// The harmonic mean over the cells at a corner. One of them may be a void: a slope is a staircase,
/// whose waves would otherwise be several times as late.
Corner corner_of(const Surroundings& materials, Cell cell) {
    int solids = 0;
    double compliance = 0;
    double relaxing = 0;
    for (const Cell way : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}, Cell{1, 1}}) {
        const Material& each = materials[{cell.col + way.col, cell.row + way.row}];
        if (each.is_void()) continue;
        if (each.vs == 0) return {};
        const double own = 1 / (each.unrelaxed() * each.density * each.vs * each.vs);
        ++solids;
        compliance += own;
        relaxing += own * each.relaxing();
    }
    return solids >= 3 ? Corner{solids / compliance, relaxing / compliance} : Corner{};
}

using Planes = std::array<float, std::size_t{Elastic::ground_planes} * tile_cells>;

/// Cells beyond `within` keep coefficients of 0, and so never move.
Planes planes_of(const Medium& medium, const Surroundings& materials, Window within,
                 const Scheme& scheme) {
    const Cell first = scheme.layout.medium.local(Cell{within.col, within.row});
    const double factor = 9.0 / 8 * scheme.timing.dt / scheme.cell_size;
    const double impedance = scheme.speeds.greatest_impedance;
    const bool has_surface = materials.has_surface();
    Planes planes{};
    for (Cell cell; cell.row < within.rows; ++cell.row) {
        for (cell.col = 0; cell.col < within.cols; ++cell.col) {
            const auto set = [&](int plane, double value) {
                planes[plane * tile_cells + cell.row * tile_cols + cell.col] =
                    static_cast<float>(value);
            };
            const Material& own = materials[cell];
            for (const int axis : {0, 1}) {
                const double density =
                    has_surface
                        ? medium.density_at({first.col + cell.col, first.row + cell.row}, axis)
                        : (own.density + materials[moved(cell, axis, 1)].density) / 2;
                set(Elastic::buoyancy_x + axis, density > 0 ? factor * impedance / density : 0);
            }
            const double stiffness = factor / impedance * own.density * own.unrelaxed();
            const Corner corner = corner_of(materials, cell);
            set(Elastic::twice_mu, 2 * stiffness * own.vs * own.vs);
            set(Elastic::lambda, stiffness * (double{own.vp} * own.vp - 2.0 * own.vs * own.vs));
            set(Elastic::mu_at_corner, factor / impedance * corner.mu);
            set(Elastic::relaxing, own.relaxing());
            set(Elastic::relaxing_at_corner, corner.relaxing);
            // The bits of 1 keep the float clear of denormal numbers.
            if (has_surface) {
                set(Elastic::shortened,
                    std::bit_cast<float>(std::bit_cast<int>(1.0F) | materials.shortened_at(cell)));
            }
        }
    }
    return planes;
}

int absorbing_kind_of(Window tile, const Medium& medium, Window inside) {
    // The faces of the last cells lie on the edge, so they are not yet in a layer.
    const bool across = (tile.col < inside.col && !medium.ends_at(Edge::left)) ||
                        (tile.end_col() > inside.end_col() && !medium.ends_at(Edge::right));
    const bool down = (tile.row < inside.row && !medium.ends_at(Edge::top)) ||
                      (tile.end_row() > inside.end_row() && !medium.ends_at(Edge::bottom));
    return (across ? Elastic::absorbs_x : 0) | (down ? Elastic::absorbs_y : 0);
}

}  // namespace

Layout Layout::of(Window medium, std::array<bool, 4> is_free, bool has_plane_wave,
                  double wavelength) {
    // Each cell of a layer is a little longer than the last, so longer waves need more of them.
    const auto absorbing_cells =
        static_cast<int>(std::clamp(12 * std::log(wavelength / 100), 0.0, 70.0)) +
        least_absorbing_cells;
    const auto margin = [&](Edge edge) {
        if (is_free.at(static_cast<std::size_t>(edge))) return 1;
        return absorbing_cells + (has_plane_wave && edge >= Edge::left ? leapfrog::halo : 0);
    };
    const Window inside{margin(Edge::left), margin(Edge::top), medium.cols, medium.rows};
    return {{0, 0, inside.end_col() + margin(Edge::right), inside.end_row() + margin(Edge::bottom)},
            inside,
            absorbing_cells};
}

Scheme::Scheme(const Medium& medium, const Speeds& its_speeds, Timing its_timing,
               Progress& progress)
    : timing(its_timing),
      speeds(its_speeds),
      cell_size(medium.cell_size),
      layout(Layout::of(medium.window(), medium.is_free, timing.has_plane_wave,
                        speeds.fastest / timing.frequency / cell_size)),
      ground(layout.all, speeds.has_losses ? Elastic::ground_planes : Elastic::relaxing),
      layers{absorbing_layers(layout, 0, speeds.fastest / timing.frequency / cell_size),
             absorbing_layers(layout, 1, speeds.fastest / timing.frequency / cell_size)} {
    const bool beds_are_surfaces = are_beds_surfaces(medium, timing.has_plane_wave);
    Surroundings last;
    Window last_cells;
    int last_kind = -1;
    bool has_surface = false;  // The steps of a slope act from beyond the surroundings.
    for (int tile = 0; tile < ground.tiles().size(); ++tile) {
        const Window cells = ground.tiles()[tile];
        if (cells.col == 0) progress.poll();
        const Surroundings materials(medium, layout.medium.local(Cell{cells.col, cells.row}),
                                     beds_are_surfaces);
        const int absorbing = absorbing_kind_of(cells, medium, layout.medium);
        if (absorbing == last_kind && cells.size() == last_cells.size() &&
            cells.cols == last_cells.cols && materials.is_same_as(last) && !has_surface) {
            ground.repeat(tile, tile - 1);
            continue;
        }
        last = materials;
        last_cells = cells;
        last_kind = absorbing;
        has_surface = false;
        if (materials.is_all_void()) continue;
        has_surface = materials.has_surface();
        const std::size_t count =
            speeds.has_losses ? Elastic::ground_planes : Elastic::shortened + (has_surface ? 1 : 0);
        const Planes planes = planes_of(medium, materials, cells, *this);
        ground.put(tile, leapfrog::plain | absorbing | (has_surface ? Elastic::has_surface : 0),
                   std::span(planes).first(count * tile_cells),
                   absorbing != 0 ? Elastic::kept_planes : 0);
    }
}

}  // namespace terracast::kernels::waves
