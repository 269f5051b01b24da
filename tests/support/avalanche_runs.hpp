// Flows with momentum on a bed that is held in memory.
#pragma once

#include "kernels/flow/momentum_flows.hpp"

namespace terracast::test {

/// `bed` must outlive the setting.
inline kernels::MomentumSetting setting_on(const Grid<float>& bed, float width, float height,
                                           Device device) {
    const auto read = [&bed, width, height](Window window) {
        kernels::BedCells cells{{window.cols, window.rows, nodata},
                                {window.cols, window.rows, width},
                                {window.cols, window.rows, height}};
        paste(bed.view(), bed.view().window(), cells.bed.view(), window);
        return cells;
    };
    return {.cells = bed.view().window(), .read_bed = read, .device = device};
}

}  // namespace terracast::test
