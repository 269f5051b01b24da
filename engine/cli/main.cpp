#include <cstdlib>

#include "engine/cli/program.hpp"
#include "engine/io/data_folders.hpp"
#include "engine/system/system.hpp"

int main(int count, char** words) {
    using namespace terracast;
    // One queue to the GPU serves us as well as the usual eight, and starts 0.1 s sooner.
    // CUDA takes this only from the environment.
    set_default_variable("CUDA_DEVICE_MAX_CONNECTIONS", "1");
    io::use_bundled_data(io::program_prefix());

    const int status = cli::report(cli::run_program("terracast", count, words, nullptr));
    if (status == cli::cancelled) std::_Exit(status);  // A spreadsheet may still be closing.
    return status;
}
