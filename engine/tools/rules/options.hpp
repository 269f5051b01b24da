// The options that map_algebra and automaton share.
#pragma once

#include "engine/catalogue/common_options.hpp"
#include "engine/io/raster/align/resampling.hpp"

namespace terracast {

enum class RuleDataType : std::uint8_t { float64, float32, uint8, int16, uint16, int32 };

struct RuleOptions : RunOptions {
    std::vector<RasterInput> inputs;      ///< a, b, c and so on. Their `band` is not used.
    std::string neighbourhood = "moore";  ///< A name, or offsets such as "-1,0;1,0".
    int radius_cells = 1;
    int seed = 1;
    RuleDataType data_type = RuleDataType::float64;
    Resampling resampling = Resampling::nearest;
    std::optional<int> cols;  ///< With no inputs.
    std::optional<int> rows;
    RasterInput corrections;  ///< Its `crs` is for the first input, and its `nodata` for all.
    RasterOutput output;
};

namespace rules {

inline constexpr int most_inputs = 20;

/// Returns `inputs`, then the tool's own parameters, then the shared ones. Those of the
/// neighbourhood have that `presence`.
Parameters with_rule_parameters(RuleOptions& options, Parameters own, Presence presence);

/// Returns the text that was typed, or else the example. Refuses both, and neither.
std::string_view chosen_text(std::string_view key, const std::string& typed,
                             std::optional<std::string_view> example);

}  // namespace rules
}  // namespace terracast
