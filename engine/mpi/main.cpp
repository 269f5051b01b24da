// The `terracast-mpi` program: every rank runs the tool, and they share its parts.
#include <cstdio>
#include <cstdlib>
#include <tuple>

#include "engine/mpi/root_rank.hpp"
#include "engine/mpi/worker_rank.hpp"

namespace {

using namespace terracast;

constexpr const char* name = "terracast-mpi";

int run_root(mpi::Membership membership, int count, char** words) {
    mpi::RootRank root(membership);
    cli::Outcome outcome = root.end(cli::run_program(name, count, words, &root));
    if (outcome.status == cli::cancelled && membership.size > 1) {
        outcome.error = "Stopped by a signal: the job was cancelled, or a rank was lost.";
    }
    return cli::report(outcome);
}

/// Runs a rank other than the root, silently: the root rank prints all messages and gives the
/// job's exit status.
int run_worker(mpi::Membership membership, int count, char** words) {
    constexpr const char* nowhere = "/dev/null";  // Standard C++ has no name for it.
    for (std::FILE* const stream : {stdout, stderr}) {
        std::ignore = std::freopen(nowhere, "w", stream);
    }
    mpi::WorkerRank worker(membership);
    worker.end(cli::run_program(name, count, words, &worker));
    return cli::is_interrupted() ? cli::cancelled : cli::done;
}

}  // namespace

int main(int count, char** words) {
    const mpi::Membership membership = mpi::join(count, words);
    const int status =
        (membership.rank == mpi::root_rank ? run_root : run_worker)(membership, count, words);
    std::fflush(nullptr);
    // MPI_Finalize waits for every rank, and the signal may mean that one is lost.
    if (cli::is_interrupted()) std::_Exit(status);
    mpi::leave();
    return status;
}
