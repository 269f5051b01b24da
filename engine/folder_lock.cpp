#include "engine/folder_lock.hpp"

#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <map>

namespace terracast {

FolderLock::FolderLock(const std::filesystem::path& folder) {
    const std::filesystem::path path = folder / file_name;
    std::FILE* const opened = std::fopen(path.c_str(), "ae");
    if (opened == nullptr) return;
    file_.reset(opened, std::fclose);
    // Standard C++ has no lock that ends with a killed process.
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
        by_inode[{status.st_dev, status.st_ino}].file_.reset(opened, std::fclose);
    }
    std::vector<FolderLock> locks;
    for (auto& [inode, lock] : by_inode) {
        lock.state_ =
            flock(fileno(lock.file_.get()), LOCK_EX) == 0 ? State::held : State::unsupported;
        locks.push_back(lock);
    }
    return locks;
}

}  // namespace terracast
