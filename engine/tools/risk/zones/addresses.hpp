// The individual risk at listed places.
#pragma once

#include "engine/tools/risk/zones/zones.hpp"

namespace terracast::risk {

struct AddressRisk {
    const io::Row* row;
    std::string name;
    Coordinates at;
    double risk;       ///< NaN off the grid.
    std::string zone;  ///< The label of the highest contour that it lies in, if any.
};

class Addresses {
public:
    /// Reads `addresses`. There are none if it is not given.
    Addresses(const BreakdownOptions& options, const io::InputGrid& inputs);

    /// Returns the risk at each address that has a place, and warns of those off the grid. `zones`
    /// start with the lowest level.
    std::vector<AddressRisk> risks_in(GridView<const double> risk,
                                      const std::vector<Zone>& zones) const;

    Features features_of(const std::vector<AddressRisk>& risks) const;

private:
    io::InputTable table_;
    Georeference grid_;
    Warn warn_;
};

}  // namespace terracast::risk
