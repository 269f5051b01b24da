// Where all of a raster's cells lie on the globe, as the lattice of kernels/rays/sites.hpp.
#pragma once

#include <optional>

#include "engine/geodesy/georeference.hpp"
#include "kernels/core/progress.hpp"
#include "kernels/rays/bend.hpp"
#include "kernels/rays/sites.hpp"

namespace terracast {

/// Along the ground, between two longitudes and latitudes on WGS 84.
double metres_between(Coordinates a, Coordinates b);

/// Of its cell, in square metres.
double area_of(const kernels::SiteNode& node);

class Globe {
public:
    /// A raster that is not on the globe is laid flat, with its y axis to the north. Nodes lie at
    /// least `2^least_shift` cells apart.
    explicit Globe(const Georeference& raster, int least_shift = 0);

    /// Degrees east of Greenwich in x, and north in y, for fractional columns and rows that count
    /// from the first cell's centre.
    std::optional<Coordinates> degrees_at(double col, double row) const;

    /// The columns and rows that span that many ground metres from any of `cells`, and a few more.
    Cell halo_of(Window cells, double metres) const;

    /// Whether rays of up to that many metres leave a straight line anywhere on the raster.
    bool bends_rays(double metres) const;

    /// At least the metres between any two cells.
    double span() const;

    /// Fills `nodes`, and gives the lattice that serves `cells` for a kernel whose grid is
    /// `ground`.
    kernels::BendLattice bends(Window cells, Window ground, Grid<kernels::Bend>& nodes,
                               Progress& progress) const;

    /// The nodes that serve `cells`, counted in nodes.
    Window nodes_for(Window cells) const;

    /// Off the globe, as in the corners of a world map, a node is NaN.
    Grid<kernels::SiteNode> nodes(Window which, Progress& progress) const;

    /// For a kernel whose grid is the window `ground`.
    kernels::SiteLattice lattice(GridView<const kernels::SiteNode> nodes, Window which,
                                 Window ground) const;

private:
    kernels::SiteNode node_at(Cell cell) const;
    int widest_shift() const;

    Georeference raster_;
    std::optional<Transformation> to_degrees_;
    Ellipsoid ellipsoid_;
    double prime_meridian_ = 0;
    int shift_ = 0;
};

}  // namespace terracast
