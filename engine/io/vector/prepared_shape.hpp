// Polygons that are indexed once, to be tested against many shapes.
#pragma once

#include <ogr_api.h>
#include <ogr_geometry.h>

#include "engine/io/vector/shape.hpp"

namespace terracast::io {

inline OGRGeometryH handle_of(const Shape& shape) {
    // NOLINTNEXTLINE(*-const-cast): GDAL's C functions only read it.
    return OGRGeometry::ToHandle(const_cast<OGRGeometry*>(&shape.geometry()));
}

/// Use it within a GdalScope. All polygons must be valid.
class PreparedShape {
public:
    explicit PreparedShape(Shape polygons)
        : shape_(std::move(polygons)),
          bounds_(shape_.bounds()),
          prepared_(OGRCreatePreparedGeometry(handle_of(shape_))) {}

    bool covers(Coordinates at) const {
        if (!meet(bounds_, {at.x, at.x, at.y, at.y})) return false;
        OGRPoint point(at.x, at.y);
        return OGRPreparedGeometryIntersects(prepared_.get(), OGRGeometry::ToHandle(&point)) != 0;
    }

    /// Returns the part of `polygons` that lies within these, or no shape.
    Shape clip(const Shape& polygons) const {
        if (!meet(bounds_, polygons.bounds()) ||
            OGRPreparedGeometryIntersects(prepared_.get(), handle_of(polygons)) == 0) {
            return {};
        }
        return OGRPreparedGeometryContains(prepared_.get(), handle_of(polygons)) != 0
                   ? polygons
                   : polygons.within(shape_);
    }

private:
    Shape shape_;
    Bounds bounds_;
    OGRPreparedGeometryUniquePtr prepared_;
};

}  // namespace terracast::io
