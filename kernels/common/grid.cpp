#include "kernels/common/grid.hpp"

#include <new>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace terracast {

std::shared_ptr<void> allocate_cells(std::size_t bytes) {
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    const std::align_val_t alignment{bytes >= huge_page ? huge_page : 64};
    void* cells = ::operator new(bytes, alignment);
#ifdef MADV_HUGEPAGE
    // A line that runs down a column meets a new 4 kB page at every step.
    if (bytes >= huge_page) madvise(cells, bytes, MADV_HUGEPAGE);
#endif
    return {cells, [alignment](void* memory) { ::operator delete(memory, alignment); }};
}

}  // namespace terracast
