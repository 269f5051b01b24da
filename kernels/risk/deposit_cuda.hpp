// The CUDA kernel of deposit_on_cuda(). A warp takes a tile of cells.
#pragma once

#include "kernels/risk/tasks.hpp"

namespace terracast::kernels {

extern const cuda::Fatbin risk_deposit_fatbin;

namespace deposit_cuda {

constexpr int tile_cols = 8;
constexpr int tile_rows = 4;
constexpr int warp_size = tile_cols * tile_rows;
constexpr int warps = 4;

/// The last argument is the number of the launch's first thread block.
using Kernel = cuda::Kernel<DepositTask, Tiling, int>;

}  // namespace deposit_cuda
}  // namespace terracast::kernels
