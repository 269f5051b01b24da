// system.hpp and folder_lock.hpp on Linux and macOS.
#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <map>
#include <string>

#include "engine/system/folder_lock.hpp"
#include "engine/system/system.hpp"

namespace terracast {

namespace {

std::atomic<bool> forked = false;

/// Joins oneTBB's worker threads before a fork, since one could be holding a lock. Both processes
/// start new workers when needed. Does nothing while another thread runs a tool.
void join_workers() {
    tbb::task_scheduler_handle scheduler{tbb::attach{}};
    tbb::finalize(scheduler, std::nothrow);
}

[[maybe_unused]] const int registered =
    pthread_atfork(join_workers, nullptr, [] { forked = true; });

}  // namespace

std::FILE* open_stream(const std::filesystem::path& path, const char* mode) {
    return std::fopen(path.c_str(), mode);
}

bool sync_to_disk(std::FILE* file) { return fsync(fileno(file)) == 0; }

bool are_one_file(const std::filesystem::path& a, const std::filesystem::path& b) {
    std::error_code unknown;
    const auto absolute = [&](const std::filesystem::path& path) {
        return std::filesystem::weakly_canonical(std::filesystem::absolute(path, unknown), unknown);
    };
    return (absolute(a) == absolute(b) && !unknown) ||
           std::filesystem::equivalent(absolute(a), absolute(b), unknown);
}

bool is_held_open(const std::filesystem::path& /*path*/) { return false; }

std::optional<std::size_t> available_memory() {
    // Only Linux reports what it could free from its caches, and only in this file.
    std::ifstream figures("/proc/meminfo");
    for (std::string word; figures >> word;) {
        if (std::size_t kibibytes = 0; word == "MemAvailable:" && figures >> kibibytes) {
            return kibibytes * 1024;
        }
    }
    return std::nullopt;
}

void set_default_variable(const char* name, const char* value) {
    setenv(name, value, /*overwrite=*/0);
}

bool is_forked_child() { return forked; }

Pipes take_standard_streams() {
    const Pipes pipes{fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "rb"),
                      fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "wb")};
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::signal(SIGPIPE, SIG_IGN);
    return pipes;
}

FolderLock::FolderLock(const std::filesystem::path& folder) {
    const std::filesystem::path path = folder / file_name;
    std::FILE* const opened = std::fopen(path.c_str(), "ae");
    if (opened == nullptr) return;
    handle_.reset(opened, std::fclose);
    if (flock(fileno(opened), LOCK_EX | LOCK_NB) != 0) {
        state_ = errno == EWOULDBLOCK ? State::taken : State::unsupported;
    } else if (std::error_code ignored; std::filesystem::exists(path, ignored)) {
        state_ = State::held;  // Otherwise another run swept the folder away meanwhile.
    }
}

std::vector<FolderLock> FolderLock::await_turns(const std::vector<std::filesystem::path>& folders) {
    // Locking each folder once, and in the order of the inodes, rules out a deadlock.
    std::map<std::pair<dev_t, ino_t>, FolderLock> by_inode;
    for (const std::filesystem::path& folder : folders) {
        std::FILE* const opened = std::fopen((folder / ".").c_str(), "re");
        if (opened == nullptr) continue;
        struct stat status{};
        fstat(fileno(opened), &status);
        by_inode[{status.st_dev, status.st_ino}].handle_.reset(opened, std::fclose);
    }
    std::vector<FolderLock> locks;
    for (auto& [inode, lock] : by_inode) {
        const int folder = fileno(static_cast<std::FILE*>(lock.handle_.get()));
        lock.state_ = flock(folder, LOCK_EX) == 0 ? State::held : State::unsupported;
        locks.push_back(lock);
    }
    return locks;
}

}  // namespace terracast
