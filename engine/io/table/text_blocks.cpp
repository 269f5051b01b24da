#include "engine/io/table/text_blocks.hpp"

#include <cpl_vsi_error.h>
#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <utility>

#include "engine/errors.hpp"
#include "engine/io/gdal.hpp"
#include "engine/secrets.hpp"

namespace terracast::io {

namespace {

/// Returns the length of the text's whole rows, or 0. A stray quote hides where quotes are open, so
/// the search for a line's end outside them is short.
std::size_t length_of_rows(std::string_view text) {
    const char mark = text.find('\n') != std::string_view::npos ? '\n' : '\r';
    const std::size_t last = text.rfind(mark) + 1;
    std::size_t end = last;
    auto quotes = std::ranges::count(text.substr(0, end), '"');
    for (int tried = 0; quotes % 2 == 1 && end > 1 && tried < 1000; ++tried) {
        const std::size_t before = text.rfind(mark, end - 2) + 1;
        quotes -= std::ranges::count(text.substr(before, end - before), '"');
        end = before;
    }
    return quotes % 2 == 0 && end > 0 ? end : last;
}

}  // namespace

TextBlocks::TextBlocks(const std::string& path, std::string name, std::string encoding)
    : name_(std::move(name)), encoding_(std::move(encoding)) {
    const GdalScope gdal;
    file_.reset(VSIFOpenExL(path.c_str(), "rb", TRUE));
    if (!file_) {
        throw InputError("{} cannot be opened: {}", name_, without_secrets(VSIGetLastErrorMsg()));
    }
    if (encoding_.empty()) return;
    const iconv_t converter = iconv_open("UTF-8", encoding_.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        throw InputError("`encoding` must be a name such as Windows-1252 or UTF-16, not '{:.40}'.",
                         encoding_);
    }
    converter_ = {converter, iconv_close};
}

void TextBlocks::read_more() {
    const GdalScope gdal;
    constexpr std::size_t chunk = 1 << 18;
    std::string& bytes = converter_ ? undecoded_ : text_;
    const std::size_t before = bytes.size();
    bytes.resize(before + chunk);
    const std::size_t count = file_->Read(&bytes[before], 1, chunk);
    bytes.resize(before + count);
    bytes_read_ += static_cast<std::int64_t>(count);
    has_ended_ = count < chunk;
    if (has_ended_ && (file_->Error() != 0 || gdal.failed())) {
        throw InputError("{} cannot be read to its end: {}", name_, gdal.error());
    }
    if (converter_) decode();
}

void TextBlocks::decode() {
    std::string decoded(4 * undecoded_.size(), '\0');
    char* from = undecoded_.data();
    char* to = decoded.data();
    std::size_t unread = undecoded_.size();
    std::size_t room = decoded.size();
    iconv(converter_.get(), &from, &unread, &to, &room);
    // EINVAL is a letter whose last bytes are still to come.
    if (unread > 0 && (errno != EINVAL || has_ended_)) {
        throw InputError("{} is not in {}, which `encoding` names.", name_, encoding_);
    }
    text_.append(decoded, 0, decoded.size() - room);
    undecoded_.erase(0, undecoded_.size() - unread);
}

TextBlock TextBlocks::next(std::size_t bytes) {
    std::size_t length = 0;
    while (length == 0 && !has_ended_) {
        read_more();
        if (text_.size() >= bytes) length = length_of_rows(text_);
    }
    if (has_ended_) length = text_.size();
    std::string later = text_.substr(length);
    text_.resize(length);
    TextBlock block{std::exchange(text_, std::move(later)), lines_};

    const std::string_view text = block.text;
    const std::size_t nul = text.find('\0');
    lines_ += static_cast<int>(std::ranges::count(text.substr(0, nul), '\n'));
    if (nul == std::string_view::npos) return block;
    throw InputError(
        "{} is not UTF-8 text: line {} has a NUL byte. If it is Excel's Unicode Text, set "
        "`encoding` to UTF-16. Otherwise part of it is lost, as after a broken download.",
        name_, lines_ + 1);
}

}  // namespace terracast::io
