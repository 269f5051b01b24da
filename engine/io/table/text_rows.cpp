#include "engine/io/table/text_rows.hpp"

#include <cpl_csv.h>
#include <cpl_vsi_error.h>
#include <iconv.h>

#include <algorithm>
#include <cstdint>

#include "engine/io/files/paths.hpp"
#include "engine/secrets.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

std::string decoded(std::string bytes, const std::string& encoding, const std::string& name) {
    const iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        throw InputError("`encoding` must be a name such as Windows-1252 or UTF-16, not '{:.40}'.",
                         encoding);
    }
    std::string text(4 * bytes.size(), '\0');
    char* from = bytes.data();
    char* to = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    if (unread > 0) throw InputError("{} is not in {}, which `encoding` names.", name, encoding);
    return text.substr(0, text.size() - room);
}

}  // namespace

TextRows::TextRows(const std::string& path, std::string name, const std::string& encoding)
    : name_(std::move(name)), text_(content_of(path)) {
    if (text_.empty() && !VSIVirtualHandleUniquePtr(VSIFOpenExL(path.c_str(), "rb", TRUE))) {
        throw InputError("{} cannot be opened: {}", name_, without_secrets(VSIGetLastErrorMsg()));
    }
    if (!encoding.empty()) text_ = decoded(std::move(text_), encoding, name_);
    if (const auto nul = std::ranges::find(text_, '\0'); nul != text_.end()) {
        throw InputError(
            "{} is not UTF-8 text: line {} has a NUL byte. If it is Excel's Unicode Text, set "
            "`encoding` to UTF-16. Otherwise part of it is lost, as after a broken download.",
            name_, std::count(text_.begin(), nul, '\n') + 1);
    }
    file_.reset(VSIFileFromMemBuffer(nullptr, reinterpret_cast<GByte*>(text_.data()), text_.size(),
                                     /*bTakeOwnership=*/FALSE));
}

char TextRows::separator_ahead() {
    const vsi_l_offset here = file_->Tell();
    const char* const line = CPLReadLineL(file_.get());
    char separator = line != nullptr ? CSVDetectSeperator(line) : ',';
    // A sentence has spaces too, so a space separates cells only if the next line has numbers.
    if (separator == ' ') {
        const CPLStringList below(CSLTokenizeString2(CPLReadLineL(file_.get()), " ", 0));
        const auto is_number = [](const char* cell) { return to_number(cell).has_value(); };
        if (std::ranges::count_if(below, is_number) < 2) separator = '\t';
    }
    file_->Seek(here, SEEK_SET);
    return separator;
}

std::optional<Row> TextRows::next(char separator) {
    const CPLStringList cells(CSVReadParseLine3L(
        file_.get(), 0, std::string(1, separator).c_str(), /*bHonourStrings=*/true,
        /*bKeepLeadingAndClosingQuotes=*/false, /*bMergeDelimiter=*/false, /*bSkipBOM=*/true));
    Row row{++number_};
    if (gdal_.failed()) throw InputError("{}, row {}: {}", name_, number_, gdal_.error());
    if (cells.List() == nullptr) return std::nullopt;
    for (const char* const cell : cells) row.add_cell(cell);
    return row;
}

}  // namespace terracast::io
