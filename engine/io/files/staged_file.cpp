#include "engine/io/files/staged_file.hpp"

#include <algorithm>
#include <cerrno>
#include <random>
#include <regex>
#include <system_error>

#include "engine/io/files/paths.hpp"
#include "engine/io/gdal.hpp"

namespace terracast::io {

namespace {

namespace fs = std::filesystem;

/// The subfolder of the hidden folder that holds the files that a commit has moved out of the way.
constexpr const char* older_name = "older";

bool is_on_disk(const std::string& path) { return !path.starts_with("/vsi"); }

std::vector<std::string> staged_names(const std::string& hidden) {
    std::vector<std::string> names = names_in(hidden);
    std::erase(names, older_name);
    std::erase(names, FolderLock::file_name);
    return names;
}

void move(const std::string& from, const std::string& to) {
    std::error_code error;
    if (is_on_disk(to)) {
        fs::rename(native_path(from), native_path(to), error);
    } else if (VSIRename(from.c_str(), to.c_str()) != 0) {
        error = std::make_error_code(std::errc::io_error);
    }
    if (error) {
        throw std::runtime_error(fmt::format("'{}' cannot be replaced: {}.", to, error.message()));
    }
}

/// Undoes a commit that did not finish. False if an older file is still in the hidden folder.
bool restore_older_files(const std::string& hidden) {
    const std::string older = joined(hidden, older_name);
    const std::vector<std::string> staged = staged_names(hidden);
    const std::vector<std::string> moved = names_in(older);
    const auto was_written_since = [&](const std::string& name) {
        return std::ranges::count(staged, name) > 0 && exists(joined(folder_of(hidden), name));
    };
    if (staged.empty() || std::ranges::any_of(moved, was_written_since)) return true;
    return std::ranges::all_of(moved, [&](const std::string& name) {
        return VSIRename(joined(older, name).c_str(), joined(folder_of(hidden), name).c_str()) == 0;
    });
}

}  // namespace

std::string system_reason() {
    // On Windows, GDAL does not always set errno.
    return errno != 0 ? std::generic_category().message(errno) : "the system refuses it";
}

void sweep_dead_runs(const std::string& folder) {
    static const std::regex of_a_run(R"(\.terracast-([0-9a-f]{8}|parts-.+))");
    if (!is_on_disk(folder)) return;
    const GdalScope gdal;
    for (const std::string& name : names_in(folder)) {
        if (!name.starts_with(".terracast-") || !std::regex_match(name, of_a_run)) continue;
        const std::string hidden = joined(folder, name);
        std::error_code ignored;
        if (fs::is_symlink(native_path(hidden), ignored)) continue;
        FolderLock lock(native_path(hidden));
        if (lock.state() != FolderLock::State::held || !restore_older_files(hidden)) continue;
        fs::remove_all(native_path(hidden), ignored);
        lock = {};  // NFS and Windows cannot remove a folder that has an open file.
        fs::remove(native_path(hidden), ignored);
    }
}

StagedFile::StagedFile(std::string destination)
    : destination_(std::move(destination)), target_(resolve_symlinks(destination_)) {
    // Another run may sweep a new folder away before it is locked.
    for (int tries = 0; tries < 5 && !lock_; ++tries) {
        folder_ =
            joined(folder_of(target_), fmt::format(".terracast-{:08x}", std::random_device{}()));
        if (VSIMkdir(folder_.c_str(), 0700) != 0) break;
        if (!is_on_disk(folder_)) return;
        lock_ = FolderLock(native_path(folder_));
        if (!lock_) VSIRmdir(folder_.c_str());
    }
    if (!lock_) throw InputError("'{}' cannot be written: {}.", destination_, system_reason());
}

StagedFile::~StagedFile() {
    const GdalScope gdal;
    if (!restore_older_files(folder_)) return;
    lock_ = {};  // NFS and Windows cannot remove a folder that has an open file.
    VSIRmdirRecursive(folder_.c_str());
}

std::string StagedFile::path() const { return joined(folder_, CPLGetFilename(target_.c_str())); }

std::vector<std::string> StagedFile::companions() const {
    std::vector<std::string> names = staged_names(folder_);
    std::erase(names, CPLGetFilename(target_.c_str()));
    return names;
}

std::runtime_error StagedFile::write_failure() const {
    return std::runtime_error(
        fmt::format("Writing '{}' failed: {}.", destination_, system_reason()));
}

void StagedFile::write(std::string_view text) const {
    if (!write_text(path(), text)) throw write_failure();
}

void StagedFile::copy_from(const StagedFile& draft) const {
    const auto copy = [&](const std::string& from, const std::string& to) {
        // A view of the draft's own bytes, so that they are not held twice.
        vsi_l_offset size = 0;
        const GByte* const bytes =
            VSIGetMemFileBuffer(from.c_str(), &size, /*bUnlinkAndSeize=*/FALSE);
        if (!write_text(to, {reinterpret_cast<const char*>(bytes), size})) throw write_failure();
    };
    copy(draft.path(), path());
    for (const std::string& name : draft.companions()) {
        copy(joined(draft.folder_, name),
             CPLResetExtensionSafe(path().c_str(), CPLGetExtensionSafe(name.c_str()).c_str()));
    }
}

void StagedFile::take_permissions_of(const std::string& older) const {
    std::error_code unsupported;  // FAT, for one, has no permissions.
    const fs::file_status status = fs::status(native_path(older), unsupported);
    if (!is_on_disk(older) || !fs::is_regular_file(status)) return;
    for (const std::string& name : staged_names(folder_)) {
        fs::permissions(native_path(joined(folder_, name)), status.permissions() & fs::perms::all,
                        unsupported);
    }
}

bool StagedFile::commit(const std::vector<std::string>& stale, bool may_replace) const {
    const GdalScope gdal;
    if (!may_replace && exists(target_)) return false;
    const std::string folder = folder_of(target_);
    const std::vector<std::string> names = companions();

    // An old .shp must never appear with a new .shx, so all the files of an old dataset are
    // moved away first.
    // So is a folder, such as a Zarr store, which a rename cannot replace.
    std::vector<std::string> in_the_way;
    if (!names.empty() || is_folder(target_)) in_the_way.push_back(target_);
    for (const std::string& name : names) in_the_way.push_back(joined(folder, name));
    std::ranges::copy(stale, std::back_inserter(in_the_way));
    const std::string older = joined(folder_, older_name);
    VSIMkdir(older.c_str(), 0700);
    for (const std::string& file : in_the_way) {
        if (exists(file)) move(file, joined(older, CPLGetFilename(file.c_str())));
    }
    for (const std::string& name : names) move(joined(folder_, name), joined(folder, name));

    if (!may_replace && is_on_disk(target_)) {
        // Unlike a rename, a link fails if a run on another machine has just taken the name.
        std::error_code error;
        fs::create_hard_link(native_path(path()), native_path(target_), error);
        if (error == std::errc::file_exists) return false;
        if (!error) {
            fs::remove(native_path(path()), error);
            return true;
        }
    }
    move(path(), target_);
    return true;
}

}  // namespace terracast::io
