// The medium of a run of elastic waves, from a raster and shapes, on cells that suit its wavelet.
#pragma once

#include "engine/execution/run.hpp"
#include "engine/tools/waves/elastic_waves.hpp"
#include "engine/tools/waves/stations.hpp"
#include "kernels/waves/transducers.hpp"

namespace terracast::waves {

using kernels::waves::Place;

/// How a user can make a run smaller.
inline constexpr const char* to_shrink =
    "take a smaller section, or a lower `frequency` and a larger `cell_size`";

struct Section {
    /// `highest_frequency` sets the shortest wavelength.
    static Section read(Run& run, const ElasticWavesOptions& options, double highest_frequency);

    Georeference grid;  ///< With north up and square cells
    double metres_per_unit = 1;
    kernels::waves::Medium medium;
    kernels::waves::Speeds speeds;
    std::optional<SectionLine> line;

    Frame frame() const { return {grid, line ? &*line : nullptr, false, metres_per_unit}; }

    /// Returns where a station acts, or nothing if that is in a void with no ground below.
    std::optional<Place> place_of(const Station& station) const;
    Coordinates coordinates_of(Place place) const {
        return grid.transform.to_map(place.cols, place.rows);
    }

    /// The material that a place lies in or on.
    kernels::waves::Material material_at(Place place) const;
};

}  // namespace terracast::waves
