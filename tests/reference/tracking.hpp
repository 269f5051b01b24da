// Objects by flood fill, and assignments by trying all, in double precision and with no code of the
// kernels'.
#pragma once

#include <vector>

namespace terracast::reference {

struct Frame {
    int cols = 0;
    int rows = 0;
    std::vector<double> cells;  ///< NaN for nodata
    bool wraps = false;

    /// Beyond its edges the frame is mirrored about its outer cells, unless it wraps.
    double at(int col, int row) const;

    /// A Gaussian out to four sigmas, down the columns and then along the rows, of the known cells.
    Frame blurred(double sigma_across, double sigma_down) const;
};

/// Numbers the connected cells at or above `threshold` from 0, row by row. The others get -1.
std::vector<int> flood_filled(const Frame& frame, double threshold, bool joins_corners,
                              int min_cells);

/// Returns the least sum of costs, by track and then by object, with `unlinked` for each track that
/// gets none. A pair that is not possible costs infinity.
double least_cost(const std::vector<std::vector<double>>& costs, double unlinked);

}  // namespace terracast::reference
