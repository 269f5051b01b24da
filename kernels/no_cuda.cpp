// Stands in for the *cudart.cpp sources in a build without the CUDA toolkit.
#include "kernels/core/device.hpp"
#include "kernels/core/gpu/cuda.hpp"
#include "kernels/core/gpu/gpu_memory.hpp"

namespace terracast {

namespace {
[[noreturn]] void refuse() { throw NoGpu("this build of Terracast was made without CUDA"); }
}  // namespace

std::vector<Gpu> cuda_gpus() { refuse(); }

std::size_t start_gpu(int /*index*/) { refuse(); }

std::shared_ptr<void> cuda::allocate(int /*gpu*/, std::size_t /*bytes*/) { refuse(); }

void cuda::use(int /*gpu*/) { refuse(); }

std::shared_ptr<void> cuda::allocate_pinned(std::size_t /*bytes*/) { refuse(); }

void cuda::copy_widened(float* /*to*/, std::span<const std::int16_t> /*from*/) { refuse(); }

void cuda::copy(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) { refuse(); }

void cuda::copy_rows(void* /*to*/, std::size_t /*to_stride*/, const void* /*from*/,
                     std::size_t /*from_stride*/, std::size_t /*row_bytes*/, int /*rows*/) {
    refuse();
}

void cuda::clear(void* /*memory*/, std::size_t /*bytes*/) { refuse(); }

int cuda::multiprocessors() { refuse(); }

cuda::Stream::Stream() { refuse(); }

cuda::Stream cuda::Stream::of_this_thread() { refuse(); }

cuda::UntypedKernel::UntypedKernel(Symbol /*symbol*/, std::string_view /*variant*/) { refuse(); }

cuda::UntypedKernel::UntypedKernel(const std::string& /*ptx*/, const char* /*name*/) { refuse(); }

// NOLINTBEGIN(readability-convert-member-functions-to-static)
void cuda::Stream::wait() const { refuse(); }

void cuda::UntypedKernel::launch(int /*blocks*/, Threads /*threads*/, const Stream& /*stream*/,
                                 void** /*arguments*/) const {
    refuse();
}

void cuda::UntypedKernel::launch_cooperative(int /*blocks*/, int /*threads*/,
                                             const Stream& /*stream*/, void** /*arguments*/) const {
    refuse();
}

int cuda::UntypedKernel::blocks_that_fit(int /*threads*/) const { refuse(); }
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace terracast
