// Detects markers: values that mean nodata in a height raster, though no nodata tag says so.
//
// A usual marker such as -9999 is a real height only where nearby heights come close to it, as on a
// sea floor or among heights in feet. This is decided for fixed blocks of the raster, so a cell's
// value does not depend on the window that it is read in.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <tuple>

#include "engine/io/raster/read/stored_values.hpp"

namespace terracast::io {

/// Whether a stored value is one that programs use for voids, in a raster of anything.
bool is_usual_marker(double stored);

/// Whether a stored value is one that programs use for voids, or is too great to be any height.
bool may_mark_voids(float stored);

/// Whether a stored value that is kept is higher than any mountain.
bool is_doubtful_height(float stored, const StoredValues& values);

class UntaggedNodata {
public:
    /// A callback that reads a window of the raster in metres, with its markers still in it.
    using Read = std::function<Grid<float>(Window)>;

    /// Turns the markers among the `heights` of `window` into nodata. Returns up to four of them,
    /// as stored values.
    std::set<float> blank_out(GridView<float> heights, int stride, Window window, Window raster,
                              const StoredValues& values, const Read& read);

private:
    /// Whether a marker is a real height, keyed by block column, block row and its value in metres.
    std::map<std::tuple<int, int, float>, bool> is_ground_;
};

}  // namespace terracast::io
