// Tells a folder that a run is using from one that a killed run left.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

namespace terracast {

/// Locks a file in the folder, until it is destroyed or its process ends in any way. The lock is on
/// a file, since NFS shares those between machines and not those on folders.
class FolderLock {
public:
    static constexpr const char* file_name = "lock";

    enum class State : std::uint8_t {
        held,
        taken,        ///< Another run holds the lock.
        no_folder,    ///< The folder is missing or cannot be written.
        unsupported,  ///< The file system has no locks, which is no reason to stop a run.
    };

    FolderLock() = default;
    explicit FolderLock(const std::filesystem::path& folder);

    /// Waits for locks on the folders themselves, which leave no file behind. They hold among the
    /// processes of one machine. Folders that are not on a disk are passed over.
    static std::vector<FolderLock> await_turns(const std::vector<std::filesystem::path>& folders);

    State state() const { return state_; }

    /// Whether this run may use the folder.
    explicit operator bool() const { return state_ == State::held || state_ == State::unsupported; }

private:
    std::shared_ptr<void> handle_;
    State state_ = State::no_folder;
};

}  // namespace terracast
