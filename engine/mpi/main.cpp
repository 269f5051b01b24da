// The `terracast-mpi` program: every rank runs the tool, and they share its parts.
#include <cstdio>
#include <cstdlib>
#include <tuple>

#include "engine/mpi/root_rank.hpp"
#include "engine/mpi/worker_rank.hpp"

namespace {

using namespace terracast;

constexpr const char* name = "terracast-mpi";

int lead(mpi::Place place, int count, char** words) {
    mpi::RootRank leader(place);
    cli::Outcome outcome = leader.end(cli::run_program(name, count, words, &leader));
    if (outcome.status == cli::cancelled && place.size > 1) {
        outcome.error = "Stopped by a signal: the job was cancelled, or a rank was lost.";
    }
    return cli::report(outcome);
}

/// Runs a rank other than the root, silently: the root rank prints all messages and gives the
/// job's exit status.
int follow(mpi::Place place, int count, char** words) {
    constexpr const char* nowhere = "/dev/null";  // Standard C++ has no name for it.
    for (std::FILE* const stream : {stdout, stderr}) {
        std::ignore = std::freopen(nowhere, "w", stream);
    }
    mpi::WorkerRank follower(place);
    follower.end(cli::run_program(name, count, words, &follower));
    return cli::is_interrupted() ? cli::cancelled : cli::done;
}

}  // namespace

int main(int count, char** words) {
    const mpi::Place place = mpi::join(count, words);
    const int status = (place.rank == mpi::root_rank ? lead : follow)(place, count, words);
    std::fflush(nullptr);
    // MPI_Finalize waits for every rank, and the signal may mean that one is lost.
    if (cli::is_interrupted()) std::_Exit(status);
    mpi::leave();
    return status;
}
