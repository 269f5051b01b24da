// Transfers between the host and a GPU. Every call is synchronous.
//
// The driver copies pageable memory on one thread, at a fifth of PCIe speed, and pinning a whole
// grid takes longer still. So the threads of the caller's oneTBB arena pass a large grid through
// small pinned buffers, which later runs in the process reuse.
#pragma once

#include <cstddef>
#include <span>

namespace terracast::transfer {

void send(int gpu, void* to, std::span<const std::byte> from);

/// Uploads floats. In large grids, whole numbers such as the metres of a 16-bit DEM are transferred
/// in 16 bits, and arrive unchanged.
void send(int gpu, float* to, std::span<const float> from);

void fetch(int gpu, std::span<std::byte> to, const void* from);

}  // namespace terracast::transfer
