// The polygons and lines of `shapes`, which are burnt into a section.
#pragma once

#include "engine/geodesy/georeference.hpp"
#include "engine/tools/waves/materials.hpp"

namespace terracast::waves {

class Drawing {
public:
    /// The shapes are moved to the CRS of `section`, if there is one.
    Drawing(const std::string& source, const Materials& materials, const Georeference* section,
            const io::InputContext& context);

    const Crs& crs() const { return crs_; }

    /// Of the polygons that are no voids. Throws an InputError if there are none.
    Bounds bounds() const;

    const std::vector<Material>& materials() const { return materials_; }

    /// Warns of the shapes that change no cell, or that are too thin for the cells. The grid must
    /// have north up.
    void burn(GridView<Material> cells, const Georeference& grid,
              const io::InputContext& context) const;

private:
    Crs crs_;
    bool lies_on_nothing_ = false;
    io::InputTable polygons_;      ///< The largest first
    std::vector<double> numbers_;  ///< For each, 1 + its place in `materials_`
    std::vector<Material> materials_;
    std::vector<io::Row> cracks_;
};

}  // namespace terracast::waves
