#include "engine/tools/detection/options.hpp"

#include "engine/catalogue/bindings.hpp"

namespace terracast::detection {

Parameters with_imagery_parameters(ImageryOptions& options, Parameters own) {
    own.insert(own.begin(), {"input", "Image", "An orthophoto, another image or a DEM.",
                             bind::raster_input(options.input), Presence::required});
    own.insert(
        own.end(),
        {{"bands", "Bands",
          "One band, or the red, green and blue. By default those colours, or "
          "the first three bands, or the first.",
          bind::numbers(options.bands, {1, 65'535}), Presence::advanced},
         {"stretch", "Stretch",
          "The values of black and of white. Bytes need none, and other types "
          "leave out the darkest and the brightest 0.5%.",
          bind::numbers(options.stretch, {-1e12, 1e12}), Presence::advanced},
         {"z_unit", "Unit of a DEM's heights", "For terrain. It overrides what the DEM declares.",
          bind_height_unit(options.input.z_unit), Presence::advanced, Purpose::height_unit},
         crs_parameter(options.input, "image"),
         nodata_parameter(options.input, "image")});
    return with_run_parameters(options, std::move(own));
}

}  // namespace terracast::detection
