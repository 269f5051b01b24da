// What lies within the contours, by district and by type of building.
#pragma once

#include <map>

#include "engine/tools/risk/zones/zones.hpp"

namespace terracast::risk {

/// The part of a zone that lies in one district.
struct DistrictZone {
    std::string district;  ///< "all" for the whole zone.
    Zone zone;
    std::map<std::string, double> buildings_by_type;
};

class Districts {
public:
    /// Reads the districts and the buildings' types. `zoning` must outlive this object.
    Districts(const BreakdownOptions& options, const std::string& buildings, const Zoning& zoning,
              const io::InputGrid& inputs);

    /// Returns each zone, from the highest level, followed by its parts in the districts.
    std::vector<DistrictZone> split(const std::vector<Zone>& zones, Progress& progress) const;

    Table table_of(const std::vector<DistrictZone>& parts) const;

private:
    const Zoning* zoning_;
    Warn warn_;
    std::map<std::string, io::Shape> districts_;
    std::map<std::string, std::unique_ptr<io::Counts>> buildings_by_type_;
};

}  // namespace terracast::risk
