// A DEM that is kept in RAM and on its device, for one viewshed after another.
#pragma once

#include <memory>

#include "engine/tools/visibility/viewshed.hpp"

namespace terracast {

/// Declares the parameters that are fixed when a DEM is prepared.
Declaration declare_prepared_dem(SceneryOptions& options);

class PreparedDem {
public:
    /// Reads all of the DEM and its screening, and keeps no file open.
    TERRACAST_API explicit PreparedDem(SceneryOptions options, const Feedback& feedback = {});

    TERRACAST_API std::string device() const;

    /// Runs the viewshed tool with the prepared inputs and device. Calls from several
    /// threads are serialised.
    TERRACAST_API Summary viewshed(ViewshedOptions options, const Feedback& feedback = {}) const;

private:
    struct Parts;
    std::shared_ptr<Parts> parts_;
};

}  // namespace terracast
