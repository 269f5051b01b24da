#include <cstdlib>

#include "engine/cli/program.hpp"

int main(int count, char** words) {
    using namespace terracast::cli;
    // One queue to the GPU serves us as well as the usual eight, and starts 0.1 s sooner.
    // CUDA takes this only from the environment, which standard C++ cannot set.
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", /*overwrite=*/0);

    const int status = report(run_program("terracast", count, words, nullptr));
    if (status == cancelled) std::quick_exit(status);  // A spreadsheet may still be closing.
    return status;
}
