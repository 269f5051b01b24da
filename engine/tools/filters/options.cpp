#include "engine/tools/filters/options.hpp"

#include "engine/catalogue/bindings.hpp"

namespace terracast::filters {

Parameters with_image_parameters(ImageOptions& options, Parameters own) {
    own.insert(
        own.begin(),
        {"input", "Raster",
         "An image, a DEM or a time series. Each band is filtered. It needs no georeferencing.",
         bind::raster_input(options.input), Presence::required});
    own.insert(
        own.end(),
        {{"extent", "Extent",
          "The area that the results cover, as xmin,xmax,ymin,ymax with an optional [CRS]. Cells "
          "outside it still count.",
          bind::extent(options.extent), Presence::advanced},
         {"band", "Band", "The one band to filter. By default, all.",
          bind::band(options.band, "input"), Presence::advanced},
         crs_parameter(options.input, "raster"),
         nodata_parameter(options.input, "raster"),
         resume_parameter(options)});
    return with_run_parameters(options, std::move(own));
}

}  // namespace terracast::filters
