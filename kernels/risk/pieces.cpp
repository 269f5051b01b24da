#include "kernels/risk/pieces.hpp"

#include <algorithm>
#include <numbers>

namespace terracast::kernels {

namespace {

/// Returns the number of pieces for an arc or sector. Two gates enclose at most half a circle, so
/// each piece spans at most a quarter.
int quarters_in(double angle) {
    return std::max(1, static_cast<int>(std::ceil(std::abs(angle) / (std::numbers::pi / 2))));
}

class PathCutter {
public:
    PathCutter(Gate first, double start, std::vector<Piece>& pieces)
        : gate_(first), s_(start), pieces_(pieces) {}

    double s() const { return s_; }

    void go_straight(double length) {
        add({.exit = {gate_.at + length * gate_.heading, gate_.heading},
             .heading = gate_.heading,
             .length = length});
    }

    void follow(const Leg& leg) {
        constexpr double least_kink = 1e-9;  // Radians. A smaller angle is rounding error.
        if (std::abs(angle_between(gate_.heading, leg.heading(0))) > least_kink) {
            add({.kind = Piece::Kind::kink,
                 .exit = {gate_.at, leg.heading(0)},
                 .heading = gate_.heading});
        }
        const int parts = quarters_in(leg.turn);
        for (int part = 0; part < parts; ++part) {
            const double end = (part + 1.0) / parts;
            add({.kind = leg.turn == 0 ? Piece::Kind::straight : Piece::Kind::arc,
                 .exit = {leg.at(end), leg.heading(end)},
                 .heading = leg.heading(static_cast<double>(part) / parts),
                 .length = leg.length() / parts,
                 .radius = leg.turn == 0 ? 0 : leg.radius()});
        }
    }

private:
    void add(Piece piece) {
        piece.entry = gate_;
        piece.start = s_;
        gate_ = piece.exit;
        s_ += piece.length;
        pieces_.push_back(piece);
    }

    Gate gate_;
    double s_;
    std::vector<Piece>& pieces_;
};

void add_path(const Path& path, const Distributions& distributions, double cell_size,
              std::vector<Piece>& pieces) {
    const Gate first{path.legs.front().from, path.legs.front().heading(0)};
    // Cells just behind the origin are refined too, so a piece must cover them.
    if (const double behind = path.start + 2 * cell_size; behind > 0) {
        pieces.push_back({.entry = {first.at - behind * first.heading, first.heading},
                          .exit = first,
                          .heading = first.heading,
                          .start = path.start - behind,
                          .length = behind});
    }
    PathCutter cutter(first, path.start, pieces);
    for (const Leg& leg : path.legs) {
        cutter.follow(leg);
        if (cutter.s() >= distributions.length) return;
    }
    cutter.go_straight(distributions.length - cutter.s());
}

void add_sector(const Sector& sector, const Along& weibull, double cell_size,
                std::vector<Piece>& pieces) {
    const double core = core_of_pad * cell_size;
    const double decay = std::pow(core / weibull.scale, weibull.shape);
    pieces.push_back({.kind = Piece::Kind::core,
                      .entry = {sector.pad - Vector2{core, 0}, {1, 0}},
                      .exit = {sector.pad + Vector2{core, 0}, {1, 0}},
                      .heading = {1, 0},
                      .radius = core,
                      .core_factor = sector.width * std::expm1(decay) /
                                     (std::numbers::pi * weibull.shape * decay * core)});

    const int parts = quarters_in(sector.width);
    const auto gate = [&](int part) {
        const bool closes = part == parts && sector.width == 2 * std::numbers::pi;
        return Gate{sector.pad,
                    turned({0, 1}, sector.from + (closes ? 0 : sector.width * part / parts))};
    };
    for (int part = 0; part < parts; ++part) {
        pieces.push_back({.kind = Piece::Kind::sector,
                          .entry = gate(part),
                          .exit = gate(part + 1),
                          .heading = gate(part).heading,
                          .radius = core});
    }
}

}  // namespace

void add_pieces(const Density& density, const Distributions& distributions, double cell_size,
                std::vector<Piece>& pieces) {
    if (const auto* const path = std::get_if<Path>(&density.frame)) {
        add_path(*path, distributions, cell_size, pieces);
    } else {
        add_sector(std::get<Sector>(density.frame), density.along, cell_size, pieces);
    }
}

std::vector<Cell> singular_cells_of(const Density& density, double cell_size) {
    std::vector<Cell> singular_cells;
    const auto* const path = std::get_if<Path>(&density.frame);
    if (path == nullptr) return singular_cells;
    for (const Leg& leg : path->legs) {
        if (leg.turn == 0 || std::abs(leg.radius()) > max_grid_side * cell_size) continue;
        const Vector2 centre = leg.from + leg.radius() * left_of(leg.heading(0));
        const Cell cell{static_cast<int>(std::floor(centre.x / cell_size)),
                        static_cast<int>(std::floor(-centre.y / cell_size))};
        // A centre on an edge belongs to neither cell, however it was rounded.
        const Vector2 off = centre - centre_of(Window::of(cell), cell_size);
        const bool is_inside = std::max(std::abs(off.x), std::abs(off.y)) < 0.499 * cell_size;
        if (is_inside && std::ranges::count(singular_cells, cell) == 0) {
            singular_cells.push_back(cell);
        }
    }
    return singular_cells;
}

}  // namespace terracast::kernels
