// All that follows from a grid of individual risk: the contours, what lies in them, and the risk at
// addresses.
#pragma once

#include "engine/execution/outputs.hpp"
#include "engine/tools/risk/zones/addresses.hpp"
#include "engine/tools/risk/zones/districts.hpp"

namespace terracast::risk {

/// It holds pointers to its own members, so keep it in one place.
class ZoneStudy {
public:
    /// Reads the inputs. The options must outlive the study.
    ZoneStudy(const ZoneOptions& zone_options, const BreakdownOptions& options,
              const io::InputGrid& inputs)
        : options_(&options),
          zoning_(zone_options, inputs),
          districts_(options, zone_options.buildings, zoning_, inputs),
          addresses_(options, inputs) {}

    const Zoning& zoning() const { return zoning_; }

    /// Traces the zones, and fills the public members.
    void evaluate(GridView<const double> risk, Progress& progress) {
        zones = zoning_.zones_of(risk, progress);
        parts = districts_.split(zones, progress);
        addresses = addresses_.risks_in(risk, zones);
    }

    /// Adds the results of BreakdownOptions.
    void add_results(std::vector<Result>& results) const {
        results.emplace_back(options_->counts, districts_.table_of(parts));
        results.emplace_back(options_->address_risk, addresses_.features_of(addresses));
    }

    std::vector<Zone> zones;
    std::vector<DistrictZone> parts;
    std::vector<AddressRisk> addresses;

private:
    const BreakdownOptions* options_;
    Zoning zoning_;
    Districts districts_;
    Addresses addresses_;
};

}  // namespace terracast::risk
