// The layers of the ground along a section, from the top down.
#pragma once

#include "engine/io/input_grid.hpp"
#include "engine/tools/waves/materials.hpp"

namespace terracast::waves {

/// Interpolates a raster bilinearly at places in `crs`, with nodata where it has none.
std::vector<float> heights_at(io::HeightReader& raster, const std::vector<Coordinates>& places,
                              const Crs& crs, Progress& progress);

class Strata {
public:
    /// Reads the table `layers`, which may be empty, and opens its rasters. Rock lies below them.
    Strata(const std::string& source, const io::InputGrid& inputs);

    struct Layer {
        Material material;
        std::vector<float> base;  ///< At each place. It is the top where the layer is absent.
    };

    /// Returns the layers under `ground`, which has a height for each place. The last has no end.
    std::vector<Layer> under(const std::vector<float>& ground,
                             const std::vector<Coordinates>& places, Progress& progress);

    bool has_losses() const;

private:
    struct Given {
        Material material;
        double thickness = nodata;
        double level = nodata;
        std::optional<io::HeightReader> base;
    };

    const io::InputGrid* inputs_;
    std::vector<Given> layers_;
};

}  // namespace terracast::waves
