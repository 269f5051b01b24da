#include <cstdlib>

#include "engine/cli/program.hpp"

int main(int count, char** words) {
    using namespace terracast::cli;
    const int status = report(run_program("terracast", count, words, nullptr));
    if (status == cancelled) std::quick_exit(status);  // A spreadsheet may still be closing.
    return status;
}
