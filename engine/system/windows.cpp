// system.hpp and folder_lock.hpp on Windows.
#include <fcntl.h>
#include <fmt/format.h>
#include <io.h>
#include <windows.h>

#include <cerrno>
#include <cstdlib>
#include <set>
#include <string>

#include "engine/system/folder_lock.hpp"
#include "engine/system/system.hpp"

namespace terracast {

namespace {

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Opens a file or a folder. Returns null if it cannot, and GetLastError() then says why.
std::shared_ptr<void> open_handle(const std::filesystem::path& path, DWORD access, DWORD sharing,
                                  DWORD creation = OPEN_EXISTING) {
    HANDLE handle = CreateFileW(path.c_str(), access, sharing, nullptr, creation,
                                FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    return handle == INVALID_HANDLE_VALUE ? nullptr : std::shared_ptr<void>(handle, CloseHandle);
}

/// A file's or a folder's volume and index, which are the same under every drive letter and share.
/// Empty if it does not exist.
std::string identity_of(const std::filesystem::path& path) {
    const std::shared_ptr<void> opened = open_handle(path, 0, share_all);
    BY_HANDLE_FILE_INFORMATION about{};
    if (!opened || GetFileInformationByHandle(opened.get(), &about) == FALSE) return {};
    return fmt::format("{:x}-{:x}-{:x}", about.dwVolumeSerialNumber, about.nFileIndexHigh,
                       about.nFileIndexLow);
}

std::FILE* binary_copy_of(std::FILE* stream, const char* mode) {
    const int copy = _dup(_fileno(stream));
    _setmode(copy, _O_BINARY);
    return _fdopen(copy, mode);
}

}  // namespace

std::FILE* open_stream(const std::filesystem::path& path, const char* mode) {
    return _wfopen(path.c_str(), std::filesystem::path(mode).c_str());
}

bool sync_to_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }

bool are_one_file(const std::filesystem::path& a, const std::filesystem::path& b) {
    const std::string identity = identity_of(a);
    if (identity != identity_of(b)) return false;
    // Some network drives give every file the index 0.
    if (!identity.empty() && !identity.ends_with("-0-0")) return true;
    const auto folder_of = [](std::filesystem::path path) { return path.replace_filename("."); };
    const std::string folder = identity_of(folder_of(a));
    return !folder.empty() && folder == identity_of(folder_of(b)) &&
           CompareStringOrdinal(a.filename().c_str(), -1, b.filename().c_str(), -1,
                                /*bIgnoreCase=*/TRUE) == CSTR_EQUAL;
}

bool is_held_open(const std::filesystem::path& path) {
    // Virus scanners and the search index open a new file for a moment.
    constexpr int tries = 10;
    constexpr DWORD pause_ms = 50;
    for (int tried = 0; tried < tries; ++tried, Sleep(pause_ms)) {
        if (open_handle(path, DELETE, 0) || GetLastError() != ERROR_SHARING_VIOLATION) return false;
    }
    return true;
}

std::optional<std::size_t> available_memory() {
    MEMORYSTATUSEX status{.dwLength = sizeof(MEMORYSTATUSEX)};
    if (GlobalMemoryStatusEx(&status) == FALSE) return std::nullopt;
    return status.ullAvailPhys;
}

void set_default_variable(const char* name, const char* value) {
    if (std::getenv(name) == nullptr) _putenv_s(name, value);
}

bool is_forked_child() { return false; }

Pipes take_standard_streams() {
    const Pipes pipes{binary_copy_of(stdin, "rb"), binary_copy_of(stdout, "wb")};
    _dup2(_open("NUL", _O_RDONLY), _fileno(stdin));
    _dup2(_fileno(stderr), _fileno(stdout));
    return pipes;
}

FolderLock::FolderLock(const std::filesystem::path& folder) {
    const std::filesystem::path path = folder / file_name;
    handle_ = open_handle(path, GENERIC_WRITE, share_all, OPEN_ALWAYS);
    if (!handle_) return;
    OVERLAPPED from_start{};
    if (LockFileEx(handle_.get(), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                   &from_start) == FALSE) {
        state_ = GetLastError() == ERROR_LOCK_VIOLATION ? State::taken : State::unsupported;
    } else if (std::error_code ignored; std::filesystem::exists(path, ignored)) {
        state_ = State::held;  // Otherwise another run swept the folder away meanwhile.
    }
}

std::vector<FolderLock> FolderLock::await_turns(const std::vector<std::filesystem::path>& folders) {
    // Windows cannot lock a folder, so each has a mutex that is named by its volume and its index.
    // Taking them in the order of their names rules out a deadlock.
    std::set<std::string> names;
    for (const std::filesystem::path& folder : folders) {
        const std::string identity = identity_of(folder);
        if (!identity.empty()) names.insert("terracast-" + identity);
    }
    std::vector<FolderLock> locks;
    for (const std::string& name : names) {
        FolderLock& lock = locks.emplace_back();
        lock.state_ = State::unsupported;
        HANDLE mutex = CreateMutexA(nullptr, FALSE, name.c_str());
        if (mutex == nullptr) continue;
        WaitForSingleObject(mutex, INFINITE);
        lock.state_ = State::held;
        lock.handle_.reset(mutex, [](HANDLE held) {
            ReleaseMutex(held);
            CloseHandle(held);
        });
    }
    return locks;
}

}  // namespace terracast
