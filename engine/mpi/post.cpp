#include "engine/mpi/post.hpp"

#include <mpi.h>

#include <array>
#include <cstring>

namespace terracast::mpi {

namespace {

/// The text follows it.
using Head = std::array<int, 6>;

}  // namespace

// MPI's default handler ends the job on any error, so no call needs a check.

Place join(int& count, char**& words) {
    int provided = 0;
    MPI_Init_thread(&count, &words, MPI_THREAD_SERIALIZED, &provided);
    Place place;
    MPI_Comm_rank(MPI_COMM_WORLD, &place.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &place.size);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &place.seat);
    MPI_Comm_free(&machine);
    return place;
}

void leave() { MPI_Finalize(); }

void send(const Message& message) {
    const auto& [number, cells] = message.part;
    const Head head{message.status, number, cells.col, cells.row, cells.cols, cells.rows};
    std::string bytes(sizeof(head), 0);
    std::memcpy(bytes.data(), head.data(), sizeof(head));
    bytes += message.text;
    MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, message.rank,
             static_cast<int>(message.topic), MPI_COMM_WORLD);
}

std::optional<Message> receive() {
    int has_one = 0;
    MPI_Status envelope;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_one, &envelope);
    if (has_one == 0) return std::nullopt;
    int size = 0;
    MPI_Get_count(&envelope, MPI_BYTE, &size);
    std::string bytes(size, 0);
    MPI_Recv(bytes.data(), size, MPI_BYTE, envelope.MPI_SOURCE, envelope.MPI_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    Head head{};
    std::memcpy(head.data(), bytes.data(), sizeof(head));
    const auto [status, number, col, row, cols, rows] = head;
    return Message{static_cast<Topic>(envelope.MPI_TAG),
                   envelope.MPI_SOURCE,
                   bytes.substr(sizeof(head)),
                   {number, {col, row, cols, rows}},
                   status};
}

}  // namespace terracast::mpi
