#include "kernels/core/gpu/transfer.hpp"

#include <hwy/highway.h>
#include <tbb/concurrent_queue.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>

#include "kernels/core/gpu/gpu_memory.hpp"
#include "kernels/core/grid.hpp"

namespace terracast::transfer {

namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t buffer_bytes = 1 << 20;

/// Transfers of fewer bytes are copied directly, which is quicker than pinning the buffers.
constexpr std::size_t least_buffered = 16 << 20;

/// Splits `size` values into buffer-sized pieces, and calls `pass(buffer, first, count)` for each
/// in parallel, with a pinned buffer.
template <class T, class Pass>
void through_buffers(int gpu, std::size_t size, Pass pass) {
    // The pool of buffers is never destroyed, since the driver may be unloaded first.
    static auto& idle = *new tbb::concurrent_queue<std::shared_ptr<void>>();
    constexpr std::size_t piece = buffer_bytes / sizeof(T);
    tbb::parallel_for(std::size_t{0}, size, piece, [&](std::size_t first) {
        cuda::use(gpu);
        std::shared_ptr<void> buffer;
        if (!idle.try_pop(buffer)) buffer = cuda::allocate_pinned(buffer_bytes);
        pass(buffer.get(), first, std::min(piece, size - first));
        idle.push(std::move(buffer));
    });
}

void send_through(void* buffer, void* to, std::span<const std::byte> from) {
    std::memcpy(buffer, from.data(), from.size());
    cuda::copy(to, buffer, from.size());
}

/// Converts floats to 16-bit integers. Returns false if a value would change, or if the count is
/// not a multiple of the SIMD width.
bool narrow(std::span<const float> values, std::int16_t* wholes) {
    const hn::ScalableTag<float> floats;
    const hn::RebindToSigned<decltype(floats)> ints;
    const hn::Rebind<std::int16_t, decltype(floats)> shorts;
    if (values.size() % hn::Lanes(floats) != 0) return false;
    const auto most = hn::Set(floats, std::numeric_limits<std::int16_t>::max());
    for (std::size_t index = 0; index < values.size(); index += hn::Lanes(floats)) {
        const auto value = hn::LoadU(floats, &values[index]);
        const auto is_void = hn::RebindMask(ints, hn::IsNaN(value));
        const auto whole =
            hn::ConvertInRangeTo(ints, hn::IfThenElseZero(hn::Le(hn::Abs(value), most), value));
        const auto same_bits =
            hn::Eq(hn::BitCast(ints, hn::ConvertTo(floats, whole)), hn::BitCast(ints, value));
        if (!hn::AllTrue(ints, hn::Or(same_bits, is_void))) return false;
        const auto marked = hn::IfThenElse(is_void, hn::Set(ints, cuda::narrow_nodata), whole);
        hn::StoreU(hn::DemoteTo(shorts, marked), shorts, wholes + index);
    }
    return true;
}

}  // namespace

void send(int gpu, void* to, std::span<const std::byte> from) {
    if (from.size() < least_buffered) {
        cuda::copy(to, from.data(), from.size());
        return;
    }
    through_buffers<std::byte>(gpu, from.size(), [&](void* buffer, auto first, auto count) {
        send_through(buffer, static_cast<std::byte*>(to) + first, from.subspan(first, count));
    });
}

void send(int gpu, float* to, std::span<const float> from) {
    if (from.size_bytes() < least_buffered) {
        cuda::copy(to, from.data(), from.size_bytes());
        return;
    }
    through_buffers<float>(gpu, from.size(), [&](void* buffer, auto first, auto count) {
        auto* const wholes = static_cast<std::int16_t*>(buffer);
        if (narrow(from.subspan(first, count), wholes)) {
            cuda::copy_widened(to + first, {wholes, count});
        } else {
            send_through(buffer, to + first, std::as_bytes(from.subspan(first, count)));
        }
    });
}

void fetch(int gpu, std::span<std::byte> to, const void* from) {
    if (to.size() < least_buffered) {
        cuda::copy(to.data(), from, to.size());
        return;
    }
    through_buffers<std::byte>(gpu, to.size(), [&](void* buffer, auto first, auto count) {
        cuda::copy(buffer, static_cast<const std::byte*>(from) + first, count);
        std::memcpy(&to[first], buffer, count);
    });
}

}  // namespace terracast::transfer
