// Launches CUDA kernels from plain C++.
//
// nvcc compiles only the GPU's code, into a fatbin for each .cu file, and the build embeds those.
// So any host compiler will do, and Windows runs the same fatbins as Linux. Kernels have C names,
// since std::int64_t is mangled differently on the two.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

namespace terracast::cuda {

/// cmake/Fatbins.cmake defines one for each source: `visibility_r2_fatbin` for
/// visibility/r2/cuda.cu.
struct Fatbin {
    const void* code = nullptr;
};

/// Where a kernel is.
struct Symbol {
    const Fatbin* fatbin = nullptr;
    std::string_view name;
};

/// The shape of a thread block.
struct Threads {
    int x = 1;
    int y = 1;
    int z = 1;
};

/// Of the GPU that this thread uses.
int multiprocessors();

class Stream {
public:
    /// A new stream. Its destructor waits, so that after a cancel no kernel outlives its grids.
    Stream();

    /// The stream in which the calling thread's copies run, so that they follow its kernels.
    /// Freeing memory waits for it.
    static Stream of_this_thread();

    void wait() const;
    void* handle() const { return handle_.get(); }

private:
    explicit Stream(std::shared_ptr<void> handle) : handle_(std::move(handle)) {}

    std::shared_ptr<void> handle_;
};

/// A kernel that takes the addresses of its arguments.
class UntypedKernel {
public:
    /// `variant` is appended to the name. A fatbin stays loaded once it has been used.
    explicit UntypedKernel(Symbol symbol, std::string_view variant = {});

    /// Has the driver compile `ptx`.
    UntypedKernel(const std::string& ptx, const char* name);

    void launch(int blocks, Threads threads, const Stream& stream, void** arguments) const;

    /// For blocks that wait for each other. They must all be resident on the GPU at once.
    void launch_cooperative(int blocks, int threads, const Stream& stream, void** arguments) const;

    /// Returns how many blocks can be resident on the GPU at once.
    int blocks_that_fit(int threads) const;

private:
    std::shared_ptr<void> library_;
    void* handle_ = nullptr;
};

template <class... Arguments>
class Kernel : public UntypedKernel {
public:
    using UntypedKernel::UntypedKernel;

    /// A .cu file asserts this of its kernel, since no linker compares the two sides.
    template <auto* Function>
    static constexpr bool is_type_of = std::is_same_v<decltype(Function), void (*)(Arguments...)>;

    void launch(int blocks, Threads threads, const Stream& stream, Arguments... arguments) const {
        UntypedKernel::launch(blocks, threads, stream, addresses_of(arguments...).data());
    }

    void launch_cooperative(int blocks, int threads, const Stream& stream,
                            Arguments... arguments) const {
        UntypedKernel::launch_cooperative(blocks, threads, stream,
                                          addresses_of(arguments...).data());
    }

private:
    static auto addresses_of(Arguments&... arguments) {
        return std::array<void*, sizeof...(Arguments)>{static_cast<void*>(&arguments)...};
    }
};

}  // namespace terracast::cuda
