#pragma once

#include "engine/geodesy/georeference.hpp"
#include "engine/io/table/input_table.hpp"
#include "engine/tools/flow/options.hpp"

namespace terracast::slide {

class Barriers {
public:
    /// Reads the barrier lines and their heights, if `barriers` is set.
    Barriers(const SlideOptions& options, Georeference dem, Warn warn, Progress& progress);

    const std::vector<std::string>& files() const { return lines_.files; }

    /// Raises every cell that a line touches, so that no gap is left on a diagonal.
    void raise(GridView<double> surface, GridView<const double> source, Progress& progress) const;

private:
    Georeference dem_;
    Warn warn_;
    io::InputTable lines_;
    std::vector<double> heights_;
};

}  // namespace terracast::slide
