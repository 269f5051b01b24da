// A section's raster of materials: bands of speeds and density, or one band of classes.
#pragma once

#include "engine/io/raster/read/value_reader.hpp"
#include "engine/tools/waves/materials.hpp"

namespace terracast::waves {

class SectionRaster {
public:
    /// Refuses a raster that is no section, such as a DEM. `materials` must outlive this object.
    SectionRaster(const RasterInput& input, const Materials& materials,
                  const io::InputContext& context);

    const io::ValueReader& reader() const { return reader_; }
    const Georeference& grid() const { return reader_.georeference(); }

    Grid<Material> read(const Warn& warn, Progress& progress);

private:
    Material of_class(float number) const;
    InputError no_section() const;

    io::ValueReader reader_;
    const Materials* materials_;
    std::vector<int> bands_;  ///< Of vp, vs, the density and any q, or else of the classes
};

}  // namespace terracast::waves
