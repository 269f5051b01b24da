// The parts that the reports of all risk tools share.
#pragma once

#include "engine/execution/run.hpp"
#include "engine/io/report/map_drawing.hpp"
#include "engine/tools/risk/zones/zones.hpp"

namespace terracast::risk {

/// Begins a report with its title, its date after the items of `subtitle` that are not empty, and
/// the run's caveat.
Page begin_report(const ReportOptions& options, std::vector<std::string> subtitle, Run& run);

/// Ends a report with the run's warnings and the parameters that were set.
void end_report(Run& run, Page& page);

/// Rounds a yearly risk or frequency to two digits. Those under 1e-12 mean nothing, and say so.
std::string yearly(double frequency);

/// Returns such as "Above 10⁻⁶, with 20% more traffic".
std::string heading_of(const Zone& zone);

/// Return the headers of what is counted in a zone, and those counts.
std::vector<std::string> count_headers(const Zoning& zoning);
std::vector<std::string> count_cells(const Zone& zone, const Zoning& zoning);

/// Returns a map of the zones, which start with the lowest level. Its view fits `least_view` and
/// the zones that planners use.
io::Map map_of(const std::vector<Zone>& zones, const Zoning& zoning,
               std::optional<Bounds> least_view, const io::Backdrop* backdrop);

/// Returns the rings of polygons, for a layer of a map.
std::vector<std::vector<Coordinates>> rings_of(const io::Shape& polygons);

}  // namespace terracast::risk
