// Copies between the host and a GPU. Every call waits for its end.
//
// The driver copies ordinary memory on one thread, at a fifth of the bus's speed, and to pin a grid
// takes longer still. So the threads of the caller's arena pass a large grid through small pinned
// buffers, which later runs of the process use again.
#pragma once

#include <cstddef>
#include <span>

namespace terracast::transfer {

void send(int gpu, void* to, std::span<const std::byte> from);

/// Whole numbers, such as the metres of a 16-bit DEM, cross in 16 bits and arrive unchanged.
void send(int gpu, float* to, std::span<const float> from);

void fetch(int gpu, std::span<std::byte> to, const void* from);

}  // namespace terracast::transfer
