#include "engine/geodesy/crs.hpp"

#include <proj.h>
#include <proj_experimental.h>

#include <atomic>
#include <cmath>

#include "engine/errors.hpp"
#include "engine/text.hpp"

namespace terracast {

namespace {

std::string definition_for(const std::string& text) {
    if (lower_case(text) == "local") return R"(LOCAL_CS["Local metres",UNIT["metre",1]])";
    // PROJ would take any other bare word for the CRS whose name is most like it.
    if (text.find_first_of(":[=") == std::string::npos) return {};
    return text.starts_with('+') ? text + " +type=crs" : text;
}

/// Throws if PROJ has no proj.db of its own version. PROJ then knows no code, and GDAL drops a
/// file's CRS.
void check_database(PJ_CONTEXT* context) {
    static std::atomic<bool> is_sound = false;
    if (is_sound) return;
    std::string cause;
    proj_log_func(context, &cause, [](void* text, int /*level*/, const char* message) {
        *static_cast<std::string*>(text) = message;
    });
    proj_log_level(context, PJ_LOG_ERROR);
    is_sound = proj_context_get_database_metadata(context, "EPSG.VERSION") != nullptr;
    proj_log_level(context, PJ_LOG_NONE);
    proj_log_func(context, nullptr, [](void* /*none*/, int /*level*/, const char* /*message*/) {});
    if (is_sound) return;
    throw std::runtime_error(fmt::format(
        "PROJ {} cannot use its database, proj.db: {} Point the environment variable PROJ_DATA at "
        "this PROJ's own data, or unset it and PROJ_LIB.",
        proj_info().version, cause));
}

}  // namespace

Crs Crs::parse(const std::string& text, std::string_view parameter) {
    if (text.empty()) return {};
    const std::shared_ptr<PJ_CONTEXT> context(proj_context_create(), proj_context_destroy);
    proj_log_level(context.get(), PJ_LOG_NONE);
    check_database(context.get());
    const Crs crs(context, proj_create(context.get(), definition_for(text).c_str()));
    const PJ_TYPE type = crs ? proj_get_type(crs.unbound(crs.horizontal_).get()) : PJ_TYPE_UNKNOWN;
    if (!crs || proj_is_crs(crs.whole_.get()) == 0 || type == PJ_TYPE_VERTICAL_CRS ||
        type == PJ_TYPE_GEOCENTRIC_CRS) {
        throw InputError(
            "`{}`: '{:.80}' is not the CRS of a map. Give a code such as EPSG:32611, WKT or a PROJ "
            "string.",
            parameter, text);
    }
    return crs;
}

Crs::Crs(std::shared_ptr<PJ_CONTEXT> context, PJ* whole)
    : context_(std::move(context)), whole_(own(whole)), horizontal_(whole_) {
    if (!whole_) return;
    const Object bare = unbound(whole_);
    if (proj_get_type(bare.get()) == PJ_TYPE_COMPOUND_CRS) {
        horizontal_ = own(proj_crs_get_sub_crs(context_.get(), bare.get(), 0));
    }
}

Crs::Object Crs::own(PJ* object) const {
    if (object == nullptr) return {};
    return {object, [context = context_](PJ* owned) { proj_destroy(owned); }};
}

Crs::Object Crs::unbound(const Object& crs) const {
    if (proj_get_type(crs.get()) != PJ_TYPE_BOUND_CRS) return crs;
    return own(proj_get_source_crs(context_.get(), crs.get()));
}

std::string Crs::name() const { return *this ? proj_get_name(whole_.get()) : "no CRS"; }

std::string Crs::wkt() const {
    return *this ? proj_as_wkt(context_.get(), whole_.get(), PJ_WKT2_2019, nullptr) : "";
}

bool Crs::is_on_globe() const {
    return *this && own(proj_get_ellipsoid(context_.get(), horizontal_.get())) != nullptr;
}

bool Crs::is_geographic() const {
    if (!*this) return false;
    const Object axes =
        own(proj_crs_get_coordinate_system(context_.get(), unbound(horizontal_).get()));
    return proj_cs_get_type(context_.get(), axes.get()) == PJ_CS_TYPE_ELLIPSOIDAL;
}

bool Crs::same_plane_as(const Crs& other) const {
    if (!*this || !other) return !*this && !other;
    return proj_is_equivalent_to_with_ctx(context_.get(), horizontal_.get(),
                                          other.horizontal_.get(),
                                          PJ_COMP_EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS) != 0;
}

LengthUnit Crs::axis_unit(const Object& crs, int axis) const {
    const Object axes = own(proj_crs_get_coordinate_system(context_.get(), unbound(crs).get()));
    const char* direction = "";
    const char* unit = "metre";
    double metres = 1;
    proj_cs_get_axis_info(context_.get(), axes.get(), axis, nullptr, nullptr, &direction, &metres,
                          &unit, nullptr, nullptr);
    return {unit, std::string_view(direction) == "down" ? -metres : metres};
}

LengthUnit Crs::horizontal_unit() const {
    return *this && !is_geographic() ? axis_unit(horizontal_, 0) : LengthUnit{"metre", 1};
}

double Crs::degrees_per_unit() const {
    // A WKT's degree has only 15 digits.
    constexpr double scale = 1e12;
    const double degrees = proj_todeg(axis_unit(horizontal_, 0).metres);
    const double rounded = std::round(degrees * scale) / scale;
    return std::abs(rounded - degrees) < 1e-14 * degrees ? rounded : degrees;
}

std::optional<LengthUnit> Crs::vertical_unit() const {
    if (horizontal_ == whole_) return std::nullopt;
    return axis_unit(own(proj_crs_get_sub_crs(context_.get(), unbound(whole_).get(), 1)), 0);
}

Ellipsoid Crs::ellipsoid() const {
    double major = 0;
    double minor = 0;
    proj_ellipsoid_get_parameters(context_.get(),
                                  own(proj_get_ellipsoid(context_.get(), horizontal_.get())).get(),
                                  &major, &minor, nullptr, nullptr);
    return {major, 1 - minor / major};
}

double Crs::prime_meridian() const {
    PJ_CONTEXT* const context = context_.get();
    const Object base = own(proj_crs_get_geodetic_crs(context, horizontal_.get()));
    double longitude = 0;
    double radians = 0;
    proj_prime_meridian_get_parameters(context,
                                       own(proj_get_prime_meridian(context, base.get())).get(),
                                       &longitude, &radians, nullptr);
    return proj_todeg(longitude * radians);
}

Crs Crs::longitude_latitude() const {
    PJ_CONTEXT* const context = context_.get();
    // Made anew from the datum, because the CRS's own base may count in grads or have a moved pole.
    const Object base = own(proj_crs_get_geodetic_crs(context, horizontal_.get()));
    const Object datum = own(proj_crs_get_datum_forced(context, base.get()));
    const Object degrees =
        own(proj_create_ellipsoidal_2D_cs(context, PJ_ELLPS2D_LONGITUDE_LATITUDE, nullptr, 0));
    return {context_, proj_create_geographic_crs_from_datum(context, "Longitude and latitude",
                                                            datum.get(), degrees.get())};
}

std::string taken_to_match(const std::string& layer, const Crs& own, const Crs& grid) {
    return fmt::format("{} has {}, and the grid has {}. Their coordinates are taken to match.",
                       layer, own.name(), grid.name());
}

void check_datum_grid(int error, const Crs& from, const Crs& to) {
    if (error != PROJ_ERR_OTHER_NETWORK_ERROR) return;
    throw InputError(
        "PROJ could not download its grid for the shift from {} to {}. Connect to the internet, or "
        "set the environment variable PROJ_NETWORK to OFF for a shift that may be metres out.",
        from.name(), to.name());
}

Transformation::Transformation(const Crs& from, const Crs& to) : from_(from), to_(to) {
    const Crs::Object operation =
        from && to
            ? to.own(proj_create_crs_to_crs_from_pj(to_.context_.get(), from.horizontal_.get(),
                                                    to.horizontal_.get(), nullptr, nullptr))
            : nullptr;
    if (operation) {
        operation_ = to.own(proj_normalize_for_visualization(to_.context_.get(), operation.get()));
    }
    if (!operation_) {
        throw InputError(
            "Coordinates in {} cannot be transformed to the raster's, which has {}. Give them with "
            "no CRS, or assign the raster one with `crs`.",
            from.name(), to.name());
    }
}

std::optional<Coordinates> Transformation::operator()(Coordinates at) const {
    proj_errno_reset(operation_.get());
    const PJ_XY result =
        proj_trans(operation_.get(), PJ_FWD, proj_coord(at.x, at.y, 0, HUGE_VAL)).xy;
    if (std::isfinite(result.x + result.y)) return Coordinates{result.x, result.y};
    check_datum_grid(proj_errno(operation_.get()), from_, to_);
    return std::nullopt;
}

std::optional<Bounds> Transformation::operator()(const Bounds& bounds) const {
    constexpr int points_per_edge = 21;
    // proj_trans_bounds() skips points that fail and gives no cause, so transform the centre first,
    // which throws if a datum grid could not be downloaded.
    (*this)(Coordinates{(bounds.x_min + bounds.x_max) / 2, (bounds.y_min + bounds.y_max) / 2});
    Bounds result;
    const int done = proj_trans_bounds(
        to_.context_.get(), operation_.get(), PJ_FWD, bounds.x_min, bounds.y_min, bounds.x_max,
        bounds.y_max, &result.x_min, &result.y_min, &result.x_max, &result.y_max, points_per_edge);
    if (done == 0 || !std::isfinite(result.x_max - result.x_min + result.y_max - result.y_min)) {
        return std::nullopt;
    }
    return result;
}

bool Transformation::is_ballpark_at(Coordinates at) const {
    if (!(*this)(at)) return false;
    const Crs::Object used = to_.own(proj_trans_get_last_used_operation(operation_.get()));
    return used &&
           proj_coordoperation_has_ballpark_transformation(to_.context_.get(), used.get()) != 0;
}

}  // namespace terracast
