#include "engine/io/table/text_rows.hpp"

#include <cpl_csv.h>

#include <algorithm>

#include "engine/text.hpp"

namespace terracast::io {

TextRows::TextRows(TextBlock block, std::string name)
    : name_(std::move(name)), text_(std::move(block.text)), number_(block.lines_before) {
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
    row.cells.reserve(cells.size());
    for (const char* const cell : cells) row.add_cell(cell);
    return row;
}

}  // namespace terracast::io
