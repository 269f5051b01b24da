#include "engine/mpi/messages.hpp"

#include <mpi.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <limits>
#include <list>

#include "kernels/core/device.hpp"

namespace terracast::mpi {

namespace {

/// A message's header: the status, then the part's number and window. The text follows it.
using Head = std::array<int, 6>;

struct Outgoing {
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;
};

/// The non-blocking sends whose buffers MPI may still need.
std::list<Outgoing>& outgoing() {
    static std::list<Outgoing> messages;
    return messages;
}

bool has_left(Outgoing& pending) {
    int done = 0;
    MPI_Test(&pending.request, &done, MPI_STATUS_IGNORE);
    return done != 0;
}

/// Hashes the UUIDs of the visible GPUs, so processes that see the same GPUs get the same value.
int hash_of_gpus() {
    std::string uuids;
    try {
        for (const Gpu& gpu : cuda_gpus()) uuids += gpu.uuid;
    } catch (const CudaError&) {
        return 0;
    }
    return static_cast<int>(std::hash<std::string>{}(uuids) % std::numeric_limits<int>::max());
}

}  // namespace

// MPI's default handler ends the job on any error, so no call needs a check.

Membership join(int& count, char**& words) {
    int provided = 0;
    MPI_Init_thread(&count, &words, MPI_THREAD_SERIALIZED, &provided);
    if (provided < MPI_THREAD_SERIALIZED) {
        std::fputs(
            "Error: this MPI cannot be called from two threads in turn (MPI_THREAD_SERIALIZED).\n",
            stderr);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    Membership membership;
    MPI_Comm_rank(MPI_COMM_WORLD, &membership.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &membership.size);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &membership.node_share.among);
    MPI_Comm gpus = MPI_COMM_NULL;
    MPI_Comm_split(machine, membership.node_share.among > 1 ? hash_of_gpus() : 0, 0, &gpus);
    MPI_Comm_rank(gpus, &membership.node_share.number);
    MPI_Comm_size(gpus, &membership.node_share.on_gpus);
    MPI_Comm_free(&gpus);
    MPI_Comm_free(&machine);
    return membership;
}

void leave() {
    // After a failure, pending sends are never received.
    for (Outgoing& pending : outgoing()) MPI_Request_free(&pending.request);
    MPI_Finalize();
}

void send(const Message& message) {
    const auto& [number, cells] = message.part;
    const Head head{message.status, number, cells.col, cells.row, cells.cols, cells.rows};
    std::string bytes(sizeof(head), 0);
    std::memcpy(bytes.data(), head.data(), sizeof(head));
    bytes += message.text;
    const auto size = static_cast<int>(bytes.size());
    const auto tag = static_cast<int>(message.topic);
    if (message.topic != Topic::cells) {
        MPI_Send(bytes.data(), size, MPI_BYTE, message.rank, tag, MPI_COMM_WORLD);
        return;
    }
    Outgoing& pending = outgoing().emplace_back(std::move(bytes));
    MPI_Isend(pending.bytes.data(), size, MPI_BYTE, message.rank, tag, MPI_COMM_WORLD,
              &pending.request);
}

std::optional<Message> receive() {
    outgoing().remove_if(has_left);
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
