// Reads a text file as UTF-8, in blocks of whole rows.
#pragma once

#include <cpl_vsi_virtual.h>

#include <memory>
#include <string>

namespace terracast::io {

struct TextBlock {
    std::string text;
    int lines_before = 0;
};

class TextBlocks {
public:
    /// Messages call the file `name`. An empty `encoding` is UTF-8.
    TextBlocks(const std::string& path, std::string name, std::string encoding);

    /// Returns about the next `bytes`, up to a line's end that is not within quotes.
    TextBlock next(std::size_t bytes);
    TextBlock rest() { return next(std::string::npos); }

    bool is_done() const { return has_ended_ && text_.empty(); }
    std::int64_t bytes_read() const { return bytes_read_; }

private:
    void read_more();
    void decode();

    std::string name_;
    std::string encoding_;
    VSIVirtualHandleUniquePtr file_;
    std::shared_ptr<void> converter_;
    std::string undecoded_;
    std::string text_;
    std::int64_t bytes_read_ = 0;
    int lines_ = 0;
    bool has_ended_ = false;
};

}  // namespace terracast::io
