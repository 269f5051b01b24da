#pragma once

#include "engine/io/input_grid.hpp"
#include "engine/tools/flow/options.hpp"

namespace terracast::slide {

class Barriers {
public:
    /// Reads the barrier lines and their heights, if `barriers` is set.
    Barriers(const SlideOptions& options, const io::InputGrid& inputs);

    /// Raises every cell that a line touches, so that no gap is left on a diagonal.
    void raise(GridView<double> surface, GridView<const double> source, Progress& progress) const;

private:
    Georeference dem_;
    Warn warn_;
    io::InputTable lines_;
    std::vector<double> heights_;
};

}  // namespace terracast::slide
