// Fits a rule's doubles to the result's data type.
#pragma once

#include "engine/execution/partial_result.hpp"
#include "engine/io/raster/write/raster_sink.hpp"
#include "engine/tools/rules/options.hpp"

namespace terracast::rules {

io::CellFormat format_for(RuleDataType type);

/// Counts of the values that a type could not hold.
struct Misfits {
    std::int64_t too_large = 0;
    std::int64_t clipped = 0;

    /// Turns infinities into nodata, and rounds and clips for an integer type.
    void fit(const io::CellFormat& format, GridView<double> cells);

    PartialResult as_partial() const;
    void include(const PartialResult& partial);
    void report(const Warn& warn) const;
};

/// Returns the mean, minimum and maximum of the first band. Warns of a result that has no value.
std::map<std::string, double> figures_of(const io::RasterSink& result, const Warn& warn);

}  // namespace terracast::rules
