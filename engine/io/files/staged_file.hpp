// Atomic writes: outputs appear whole or not at all.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/errors.hpp"
#include "engine/system/folder_lock.hpp"

namespace terracast::io {

/// A file written in a hidden folder beside its destination, with any sidecar files of its format.
/// Unless it is committed, nothing stays, and an older file is untouched.
class StagedFile {
public:
    explicit StagedFile(std::string destination);
    ~StagedFile();
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    StagedFile(StagedFile&&) = delete;
    StagedFile& operator=(StagedFile&&) = delete;

    const std::string& destination() const { return destination_; }

    /// The file to be replaced: the destination, or what the destination links to.
    const std::string& target() const { return target_; }

    /// The temporary path to write to. It has the final file name, since some formats record it.
    std::string path() const;

    /// The names of the sidecar files that were written, such as a .prj.
    std::vector<std::string> companions() const;

    /// Writes `text` as the file's whole content.
    void write(std::string_view text) const;

    /// Copies a file that was made in memory, with its sidecar files.
    void copy_from(const StagedFile& draft) const;

    /// Gives the staged files the permissions of `older`, if it exists, so that none is more open.
    void take_permissions_of(const std::string& older) const;

    /// Moves the files into place, the main one last, and removes the `stale` ones beside it.
    /// Returns false, with nothing moved, if the target exists and may not be replaced.
    bool commit(const std::vector<std::string>& stale, bool may_replace) const;

private:
    std::runtime_error write_failure() const;

    std::string destination_;
    std::string target_;
    std::string folder_;
    FolderLock lock_;
};

/// Removes the hidden folders that killed runs left in `folder`. If one was killed between two
/// moves, the older files go back first.
void sweep_dead_runs(const std::string& folder);

/// Returns the message for errno: why the last system call failed.
std::string system_reason();

}  // namespace terracast::io
