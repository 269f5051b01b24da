// Outputs appear whole or not at all.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/errors.hpp"

namespace terracast::io {

struct WriteRules {
    bool overwrite = false;
    std::vector<std::string> inputs;  ///< Files that must survive.
};

/// Throws an InputError that names `parameter` if the file may not, or cannot, be written.
/// `table` begins the name of its layer, if it is to hold one.
void check_writable(const std::string& path, std::string_view parameter, const WriteRules& rules,
                    const std::string& table);

/// A file written in a hidden folder beside its place, with whatever companions its format has.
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

    /// Where to write. It has the final name, since some formats record it.
    std::string path() const;

    /// For a file that was made in memory.
    void write(std::string_view text) const;

    /// The same, with its companions. The draft has the same name.
    void copy_from(const StagedFile& draft) const;

    /// Refuses if a companion that was written, such as a .prj, would replace another file's.
    void check_companions(const WriteRules& rules) const;

    /// Adds the .qml, unless that would replace a user's own or restyle an input.
    void add_style(std::string_view text, const WriteRules& rules, const Warn& warn) const;

    /// Moves the files into place, the main one last.
    void commit() const;

private:
    std::vector<std::string> companions() const;
    void write(const std::string& path, std::string_view text) const;

    std::string destination_;
    std::string folder_;
};

}  // namespace terracast::io
