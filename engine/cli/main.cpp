#include "engine/cli/program.hpp"

int main(int count, char** words) {
    using namespace terracast::cli;
    return report(run_program("terracast", count, words, nullptr));
}
