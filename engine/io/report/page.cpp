#include "engine/io/report/page.hpp"

#include <algorithm>
#include <regex>

#include "engine/errors.hpp"
#include "engine/io/files/paths.hpp"
#include "engine/io/report/markup.hpp"

namespace terracast {

namespace {

constexpr std::string_view style = R"(
body { font: 15px/1.45 sans-serif; max-width: 960px; margin: 2em auto; padding: 0 1em; color: #222; }
h1 { margin-bottom: 0.2em; }
h2 { margin-top: 1.6em; border-bottom: 2px solid #2c7bb6; }
h3 { margin-bottom: 0.2em; }
h2, h3 { break-after: avoid; }
table { border-collapse: collapse; margin: 1em 0; }
th, td { text-align: left; vertical-align: top; padding: 3px 18px 3px 0; border-bottom: 1px solid #ddd; }
td { overflow-wrap: break-word; max-width: 36em; }
table, svg, .notice { break-inside: avoid; }
svg { max-width: 100%; height: auto; }
.number { text-align: right; white-space: nowrap; }
.subtitle { color: #555; font-size: 115%; margin-top: 0; }
.notice { background: #fff3cd; border-left: 5px solid #d39e00; padding: 0.6em 1em; }
@page { margin: 18mm; }
@media print { body { font-size: 10pt; margin: 0; padding: 0; } }
)";

/// True if all below a column's header are numbers or empty, so that it is aligned to the right.
bool holds_numbers(const Page::Rows& rows, std::size_t column) {
    static const std::regex number("|(under |[+]|\u2212)?[0-9][^a-zA-Z]*");
    return column > 0 && std::all_of(rows.begin() + 1, rows.end(), [&](const auto& row) {
               return row.at(column).size() < 40 && std::regex_match(row.at(column), number);
           });
}

}  // namespace

void Page::subtitle(const std::string& text) {
    body_ += "<p class=\"subtitle\">" + io::escaped(text) + "</p>\n";
}

void Page::subheading(const std::string& text) { body_ += "<h3>" + io::escaped(text) + "</h3>\n"; }

void Page::heading(const std::string& text) { body_ += "<h2>" + io::escaped(text) + "</h2>\n"; }

void Page::paragraph(const std::string& text) { body_ += "<p>" + io::escaped(text) + "</p>\n"; }

void Page::notice(const std::string& text) {
    body_ += "<p class=\"notice\">" + io::escaped(text) + "</p>\n";
}

void Page::table(const Rows& rows) {
    std::vector<const char*> classes(rows.front().size());
    for (std::size_t column = 0; column < classes.size(); ++column) {
        classes[column] = holds_numbers(rows, column) ? " class=\"number\"" : "";
    }
    body_ += "<table>\n<thead>";
    for (const std::vector<std::string>& row : rows) {
        const bool is_header = &row == &rows.front();
        body_ += "<tr>";
        for (std::size_t column = 0; column < row.size(); ++column) {
            body_ += fmt::format("<{0}{1}>{2}</{0}>", is_header ? "th" : "td", classes.at(column),
                                 io::escaped(row[column]));
        }
        body_ += is_header ? "</tr></thead>\n" : "</tr>\n";
    }
    body_ += "</table>\n";
}

std::string Page::html() const {
    return fmt::format(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{0}</title>\n"
        "<style>{1}</style>\n<h1>{0}</h1>\n{2}</html>\n",
        io::escaped(title_), style, body_);
}

void io::check_page_format(const std::string& destination, std::string_view parameter) {
    if (extension_of(destination) == "html" || extension_of(destination) == "htm") return;
    throw InputError("`{}` '{}' is a web page, so it must end in .html.", parameter, destination);
}

}  // namespace terracast
