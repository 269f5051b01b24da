#include "engine/io/report/page.hpp"

#include "engine/errors.hpp"
#include "engine/io/files/paths.hpp"
#include "engine/io/report/markup.hpp"

namespace terracast {

namespace {

constexpr std::string_view style = R"(
body { font: 15px/1.45 sans-serif; max-width: 960px; margin: 2em auto; padding: 0 1em; color: #222; }
table { border-collapse: collapse; margin: 1em 0; }
th, td { text-align: left; vertical-align: top; padding: 3px 18px 3px 0; border-bottom: 1px solid #ddd; }
svg { max-width: 100%; height: auto; }
.notice { background: #fff3cd; border-left: 5px solid #d39e00; padding: 0.6em 1em; }
)";

}  // namespace

void Page::heading(const std::string& text) { body_ += "<h2>" + io::escaped(text) + "</h2>\n"; }

void Page::paragraph(const std::string& text) { body_ += "<p>" + io::escaped(text) + "</p>\n"; }

void Page::notice(const std::string& text) {
    body_ += "<p class=\"notice\">" + io::escaped(text) + "</p>\n";
}

void Page::table(const Rows& rows) {
    body_ += "<table>\n";
    for (const std::vector<std::string>& row : rows) {
        body_ += "<tr>";
        for (const std::string& cell : row) {
            body_ += fmt::format("<{0}>{1}</{0}>", &row == &rows.front() ? "th" : "td",
                                 io::escaped(cell));
        }
        body_ += "</tr>\n";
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
