#include "kernels/core/grid.hpp"

#include <new>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace terracast {

std::shared_ptr<void> allocate_cells(std::size_t bytes) {
#if defined(MADV_HUGEPAGE) && !defined(__SANITIZE_ADDRESS__)
    // Large grids bypass the heap, which keeps freed memory: tiles of differing sizes would
    // otherwise take twice `memory_limit`.
    constexpr std::size_t least_mapped = std::size_t{1} << 17;
    if (bytes >= least_mapped) {
        void* const cells =
            mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (cells == MAP_FAILED) throw std::bad_alloc();
        // Without huge pages, a ray that runs down a column touches a new 4 kB page at every step.
        madvise(cells, bytes, MADV_HUGEPAGE);
        return {cells, [bytes](void* memory) { munmap(memory, bytes); }};
    }
#endif
    constexpr std::align_val_t alignment{64};
    return {::operator new(bytes, alignment),
            [](void* memory) { ::operator delete(memory, alignment); }};
}

}  // namespace terracast
