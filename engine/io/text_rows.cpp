#include "engine/io/text_rows.hpp"

#include <cpl_csv.h>
#include <cpl_vsi_error.h>

#include "engine/text.hpp"

namespace terracast::io {

std::string cell_text(std::string_view bytes) {
    std::string text(trimmed(bytes));
    if (CPLIsUTF8(text.c_str(), -1) != 0) return text;
    const std::string quoted = fmt::format("{:?}", text);
    return quoted.substr(1, quoted.size() - 2);
}

TextRows::TextRows(const std::string& path, std::string_view parameter)
    : name_(fmt::format("`{}` '{}'", parameter, path)),
      file_(VSIFOpenExL(path.c_str(), "rb", /*bSetError=*/TRUE)) {
    if (!file_) throw InputError("{} cannot be opened: {}", name_, VSIGetLastErrorMsg());
}

char TextRows::separator_ahead() {
    const vsi_l_offset here = file_->Tell();
    const char* const line = CPLReadLineL(file_.get());
    const char separator = line != nullptr ? CSVDetectSeperator(line) : ',';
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
    for (const char* const cell : cells) row.cells.push_back(cell_text(cell));
    return row;
}

}  // namespace terracast::io
