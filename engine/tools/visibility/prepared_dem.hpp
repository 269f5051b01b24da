// A DEM that stays read, and on its device, for one viewshed after another.
#pragma once

#include <memory>

#include "engine/tools/visibility/viewshed.hpp"

namespace terracast {

/// What is fixed when a DEM is prepared.
Declaration declare_prepared_dem(SceneryOptions& options);

class PreparedDem {
public:
    /// Reads all of the DEM and its screening, and keeps no file open.
    TERRACAST_API explicit PreparedDem(SceneryOptions options, const Feedback& feedback = {});

    TERRACAST_API std::string device() const;

    /// As the tool, but with the inputs and the device that were prepared. Calls from several
    /// threads take turns.
    TERRACAST_API Summary viewshed(ViewshedOptions options, const Feedback& feedback = {}) const;

private:
    struct Parts;
    std::shared_ptr<Parts> parts_;
};

}  // namespace terracast
