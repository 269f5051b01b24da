// What Terracast needs from the operating system, and standard C++ does not give. posix.cpp and
// windows.cpp each define all of it, and FolderLock.
#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <optional>

namespace terracast {

/// Like std::fopen, which on Windows takes no std::filesystem::path.
std::FILE* open_stream(const std::filesystem::path& path, const char* mode);

/// Waits until what was flushed is on the disk, where a power cut cannot lose it. Sets errno if it
/// fails.
bool sync_to_disk(std::FILE* file);

/// True if both paths lead to one file, which need not exist yet.
bool are_one_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// True if the file cannot be replaced because a program has it open, as happens only on Windows.
bool is_held_open(const std::filesystem::path& path);

/// The bytes of RAM that could be had without swapping, if the system tells.
std::optional<std::size_t> available_memory();

/// Sets an environment variable, unless it is set already.
void set_default_variable(const char* name, const char* value);

/// True in a process that was made by fork(), where threads that libraries had started are gone.
bool is_forked_child();

struct Pipes {
    std::FILE* in = nullptr;
    std::FILE* out = nullptr;
};

/// Takes standard input and output for the caller alone, as binary streams. What a library prints
/// then goes to standard error, and a write to a closed pipe fails without ending the program.
Pipes take_standard_streams();

}  // namespace terracast
