#include "engine/mpi/collectives.hpp"

#include <mpi.h>

#include <list>
#include <numeric>

#include "engine/mpi/messages.hpp"

namespace terracast::mpi {

namespace {

/// A collective in flight, with the memory that it uses.
struct Collective {
    std::vector<std::shared_ptr<void>> grids;
    std::vector<int> numbers;
    std::vector<int> offsets;
    MPI_Request request = MPI_REQUEST_NULL;
};

MPI_Comm& members() {
    static MPI_Comm communicator = MPI_COMM_WORLD;
    return communicator;
}

/// Calls `begin` with a Collective that lives until it is done, or else until the program ends.
IsDone start(Collective collective, const std::function<void(Collective&)>& begin) {
    static std::list<Collective> in_flight;
    const auto own = in_flight.insert(in_flight.end(), std::move(collective));
    begin(*own);
    return [own] {
        int done = 0;
        MPI_Test(&own->request, &done, MPI_STATUS_IGNORE);
        if (done != 0) in_flight.erase(own);
        return done != 0;
    };
}

Collective between(const Grid<double>& own, const Grid<double>& all, std::vector<int> counts) {
    std::vector<int> offsets(counts.size());
    std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
    return {{own.storage(), all.storage()}, std::move(counts), std::move(offsets)};
}

}  // namespace

IsDone start_barrier() {
    return start({}, [](Collective& it) { MPI_Ibarrier(members(), &it.request); });
}

void narrow_to(int ranks) {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank < ranks ? 0 : MPI_UNDEFINED, rank, &members());
}

int member_count() {
    int count = 0;
    MPI_Comm_size(members(), &count);
    return count;
}

IsDone start_all_gather(std::vector<int> own, Grid<int>& all) {
    return start({{all.storage()}, std::move(own)}, [&](Collective& it) {
        MPI_Iallgather(it.numbers.data(), all.cols(), MPI_INT, all.view().data, all.cols(), MPI_INT,
                       members(), &it.request);
    });
}

IsDone start_gather(const Grid<double>& own, Grid<double>& all, std::vector<int> counts) {
    return start(between(own, all, std::move(counts)), [&](Collective& it) {
        MPI_Igatherv(own.view().data, static_cast<int>(own.view().size()), MPI_DOUBLE,
                     all.view().data, it.numbers.data(), it.offsets.data(), MPI_DOUBLE, root_rank,
                     members(), &it.request);
    });
}

IsDone start_scatter(const Grid<double>& all, Grid<double>& own, std::vector<int> counts) {
    return start(between(own, all, std::move(counts)), [&](Collective& it) {
        MPI_Iscatterv(all.view().data, it.numbers.data(), it.offsets.data(), MPI_DOUBLE,
                      own.view().data, static_cast<int>(own.view().size()), MPI_DOUBLE, root_rank,
                      members(), &it.request);
    });
}

}  // namespace terracast::mpi
