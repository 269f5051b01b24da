#include "engine/tools/rules/options.hpp"

#include "engine/catalogue/bindings.hpp"
#include "engine/text.hpp"

namespace terracast::rules {

Parameters with_rule_parameters(RuleOptions& options, Parameters own, Presence presence) {
    constexpr Presence advanced = Presence::advanced;
    own.insert(own.begin(),
               {"inputs", "Rasters a, b, c and so on",
                "They take their names in this order. The result has the grid of a, and the others "
                "are aligned to it.",
                bind::rasters_input(options.inputs), Presence::usual, Purpose::main_input});
    own.insert(
        own.end(),
        {{"neighbourhood", "Neighbourhood",
          "The cells that sum(), mean() and the like go over, without the cell itself: moore is a "
          "square, and von_neumann a diamond. An automaton may be hexagonal. Or give offsets as "
          "rows down and columns right, such as -1,0;1,0.",
          bind::text(options.neighbourhood, {"moore", "von_neumann", "hexagonal"}), presence},
         {"radius_cells", "Radius of the neighbourhood", "For one that has a name.",
          bind::integer(options.radius_cells, "cells", {1, 25}), presence},
         {"seed", "Seed", "The same seed gives the same numbers from random().",
          bind::integer(options.seed, "", {0, 2e9}), advanced},
         {"data_type", "Data type of the result",
          "An integer type rounds the values, clips them to its range, and keeps one end of that "
          "for nodata.",
          bind::choice(options.data_type,
                       {"float64", "float32", "uint8", "int16", "uint16", "int32"}),
          advanced},
         {"resampling", "Resampling",
          "For inputs on another grid than a's. nearest keeps classes, bilinear suits smooth "
          "values, average suits finer cells, and sum keeps the total of counts such as people.",
          bind::choice(options.resampling, {"nearest", "bilinear", "average", "sum"}), advanced},
         {"cols", "Columns", "The result's width if there are no inputs. By default 512.",
          bind::integer(options.cols, "", {1, 1e6}), advanced},
         {"rows", "Rows", "The result's height if there are no inputs. By default, its width.",
          bind::integer(options.rows, "", {1, 1e6}), advanced},
         crs_parameter(options.corrections, "first raster"),
         nodata_parameter(options.corrections, "rasters"),
         resume_parameter(options)});
    return with_run_parameters(options, std::move(own));
}

std::string_view chosen_text(std::string_view key, const std::string& typed,
                             std::optional<std::string_view> example) {
    const bool is_typed = !trimmed(typed).empty();
    if (is_typed && example) throw InputError("Give `{}` or `example`, but not both.", key);
    if (!is_typed && !example) throw InputError("Type the `{}`, or choose an `example`.", key);
    return example.value_or(typed);
}

}  // namespace terracast::rules
