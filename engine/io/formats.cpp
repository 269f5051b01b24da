#include "engine/io/formats.hpp"

#include "engine/io/gdal.hpp"

namespace terracast::io {

bool is_recognised(const std::string& source) {
    const GdalScope gdal;
    check_netcdf_path(source);  // Some drivers can tell only by opening it.
    return GDALIdentifyDriver(source.c_str(), nullptr) != nullptr;
}

}  // namespace terracast::io
