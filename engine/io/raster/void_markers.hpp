// Values that stand for voids in a raster of heights, though no nodata tag says so.
//
// A usual marker such as -9999 is ground only where other ground leads to it, as on a sea floor or
// among heights in feet. That is judged for fixed blocks of the raster, so a cell's fate does not
// depend on the window that it is read in.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <tuple>

#include "engine/io/raster/stored_values.hpp"

namespace terracast::io {

/// Whether a stored value is one that programs use for voids, or is too great to be any height.
bool may_mark_voids(float stored);

/// Whether a stored value that is kept is higher than any mountain.
bool is_doubtful_height(float stored, const StoredValues& values);

class VoidMarkers {
public:
    /// Gives the metres of a window of the raster, with its markers still in it.
    using Read = std::function<Grid<float>(Window)>;

    /// Turns the markers among the `heights` of `window` into nodata, and gives them as stored.
    std::set<float> blank_out(GridView<float> heights, int stride, Window window, Window raster,
                              const StoredValues& values, const Read& read);

private:
    /// Whether each marker is ground, by its block and its metres.
    std::map<std::tuple<int, int, float>, bool> is_ground_;
};

}  // namespace terracast::io
