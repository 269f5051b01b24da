// Coordinate reference systems, through PROJ.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/geodesy/coordinates.hpp"

struct PJconsts;
struct pj_ctx;

namespace terracast {

struct LengthUnit {
    std::string name;
    double metres = 1;
};

struct Ellipsoid {
    double equatorial_radius = 0;
    double flattening = 0;
};

/// A coordinate reference system. Copies share one PROJ context, so keep a Crs and its copies on
/// one thread at a time.
class Crs {
public:
    /// No CRS: plain metres, at no known place.
    Crs() = default;

    /// Parses "EPSG:32611", WKT, a PROJ string, or "local" for plain metres. Empty text gives no
    /// CRS. `parameter` is named in the error.
    static Crs parse(const std::string& text, std::string_view parameter);

    explicit operator bool() const { return whole_ != nullptr; }

    std::string name() const;
    std::string wkt() const;

    /// Whether the CRS is tied to an ellipsoid, and so knows latitude and true north.
    bool is_on_globe() const;
    bool is_geographic() const;
    bool same_plane_as(const Crs& other) const;

    /// Returns the unit of x and y, or the metre if they are angles.
    LengthUnit horizontal_unit() const;
    /// Returns the unit of x and y if they are angles, which is 0.9 for grads.
    double degrees_per_unit() const;
    /// Returns the unit of heights, if the CRS declares one. Its length is negative if
    /// they count downwards.
    std::optional<LengthUnit> vertical_unit() const;

    /// ellipsoid(), longitude_latitude() and prime_meridian() need is_on_globe().
    Ellipsoid ellipsoid() const;
    Crs longitude_latitude() const;
    /// Returns the meridian from which longitude_latitude() counts, in degrees east of Greenwich.
    double prime_meridian() const;

private:
    friend class Transformation;
    using Object = std::shared_ptr<PJconsts>;

    Crs(std::shared_ptr<pj_ctx> context, PJconsts* whole);
    Object own(PJconsts* object) const;
    Object unbound(const Object& crs) const;
    LengthUnit axis_unit(const Object& crs, int axis) const;

    std::shared_ptr<pj_ctx> context_;
    Object whole_;
    Object horizontal_;  ///< The horizontal CRS, with its transformation to WGS 84 if any.
};

/// Returns the warning for when only one of a layer and a job's grid is on the globe.
std::string taken_to_match(const std::string& layer, const Crs& own, const Crs& grid);

/// Throws if a transformation failed with PROJ's code for a grid that it could not download.
void check_datum_grid(int error, const Crs& from, const Crs& to);

class Transformation {
public:
    Transformation(const Crs& from, const Crs& to);

    /// Transforms a point. Returns nothing if it is outside the domain of either CRS.
    std::optional<Coordinates> operator()(Coordinates at) const;
    std::optional<Bounds> operator()(const Bounds& bounds) const;

    /// Whether PROJ knows no shift between the two datums at `at`, and treats them as the same.
    bool is_ballpark_at(Coordinates at) const;

private:
    Crs from_;
    Crs to_;
    Crs::Object operation_;
};

}  // namespace terracast
