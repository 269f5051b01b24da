// Copies between the host and a card. Every call waits for its end.
//
// The driver copies ordinary memory on one thread, at a fifth of the bus's speed, and to pin a grid
// takes longer still. So the threads of the caller's arena pass a large grid through small pinned
// buffers, which later runs of the process use again.
#pragma once

#include <cstddef>
#include <span>

namespace terracast::bus {

void send(int card, void* to, std::span<const std::byte> from);

/// Whole numbers, such as the metres of a 16-bit DEM, cross in 16 bits and arrive unchanged.
void send(int card, float* to, std::span<const float> from);

void fetch(int card, std::span<std::byte> to, const void* from);

}  // namespace terracast::bus
