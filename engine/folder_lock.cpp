#include "engine/folder_lock.hpp"

#include <sys/file.h>

#include <cerrno>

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

FolderLock FolderLock::await_turn(const std::filesystem::path& folder) {
    FolderLock lock;
    if (std::FILE* const opened = std::fopen((folder / ".").c_str(), "re")) {
        lock.file_.reset(opened, std::fclose);
        lock.state_ = flock(fileno(opened), LOCK_EX) == 0 ? State::held : State::unsupported;
    }
    return lock;
}

}  // namespace terracast
