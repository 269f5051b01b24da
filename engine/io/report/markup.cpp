#include "engine/io/report/markup.hpp"

#include <cpl_string.h>
#include <fmt/format.h>

#include <memory>

#include "engine/text.hpp"

namespace terracast::io {

std::string as_xml_text(const std::string& text) {
    return replaced(replaced(text, "\xef\xbf\xbe", "\ufffd"), "\xef\xbf\xbf", "\ufffd");
}

std::string escaped(const std::string& text) {
    const std::unique_ptr<char, decltype(&VSIFree)> safe(
        CPLEscapeString(as_xml_text(text).c_str(), -1, CPLES_XML), VSIFree);
    return safe.get();
}

std::string svg_text(double x, double y, std::string_view anchor, const std::string& text,
                     std::string_view attributes) {
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" {}>{}</text>)"
                       "\n",
                       x, y, anchor, attributes, escaped(text));
}

std::string svg_key(double x, double y, const std::string& colour, double width,
                    const std::string& label, bool dashed) {
    return fmt::format(R"(<path d="M{} {}h22" stroke="{}" stroke-width="{}"{}/>)", x, y - 4, colour,
                       width, dashed ? R"( stroke-dasharray="5 4")" : "") +
           svg_text(x + 28, y, "start", label);
}

std::string svg_document(int width, int height, const std::string& content) {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
        R"(font-family="sans-serif" font-size="13"><rect width="{0}" height="{1}" fill="white"/>)"
        "\n{2}</svg>\n",
        width, height, content);
}

}  // namespace terracast::io
