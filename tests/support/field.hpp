// Terrain placed on the globe, for the kernels and for the reference alike.
#pragma once

#include <gtest/gtest.h>

#include "engine/geodesy/globe.hpp"
#include "engine/geodesy/projection_tables.hpp"
#include "kernels/terrain/horizon.hpp"
#include "tests/reference/sunlight.hpp"

namespace terracast::test {

class Field {
public:
    /// With no CRS, north up.
    Field(Grid<float> heights, double cell_size);
    Field(Grid<float> heights, const GeoTransform& transform, const std::string& crs);

    /// Its limits and targets may be changed.
    kernels::RaySetup setup;

    /// It must not outlive the field.
    kernels::RayCaster caster(Device device) { return {setup, device, *unwatched_}; }

    const Georeference& grid() const { return georeference_; }

    /// Lets rays follow the geodesic, in the kernels and in the reference.
    void bend_rays();

    /// Of the shape of the results.
    Grid<float> blank() const { return {setup.results().cols, setup.results().rows}; }

    /// With the cell's metric from geodesics, not from the lattice.
    reference::Lookout lookout(Cell cell) const;
    reference::Place place(Cell cell) const;

    /// Every `stride`th cell that has a height.
    std::vector<Cell> sample(int stride) const;

    std::vector<Grid<float>> horizons(int directions, Device device);
    Grid<float> sky_view(const kernels::SkyViewJob& job, Device device);

private:
    std::unique_ptr<Progress> unwatched_ = std::make_unique<Progress>();
    Grid<float> heights_;
    reference::Heights copy_;
    Georeference georeference_;
    Globe globe_;
    Grid<kernels::SiteNode> nodes_;
    Grid<kernels::Bend> bends_;
    std::optional<ProjectionTables> projection_;
    std::unique_ptr<reference::Earth> earth_;
};

struct HorizonAgreement {
    testing::AssertionResult holds = testing::AssertionSuccess();
    double worst_degrees = 0;
};

/// Where a ray grazes the grid's edge or a void, the horizon jumps with the least turn of the ray.
/// A result that agrees for a turn within the kernel's slack is right too.
HorizonAgreement compare_horizons(const Field& field, const std::vector<Grid<float>>& bands,
                                  int stride, double degrees);

/// NaN equals NaN.
testing::AssertionResult same_cells(const Grid<float>& a, const Grid<float>& b);

}  // namespace terracast::test
