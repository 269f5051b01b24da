// What charts, maps and pages share.
#pragma once

#include <string>
#include <string_view>

namespace terracast::io {

/// With U+FFFD for the two characters beyond ASCII that XML forbids.
std::string as_xml_text(const std::string& text);

/// For XML and HTML.
std::string escaped(const std::string& text);

std::string svg_text(double x, double y, std::string_view anchor, const std::string& text,
                     std::string_view attributes = "");

/// A line of a legend: a stroke, then its words.
std::string svg_key(double x, double y, const std::string& colour, double width,
                    const std::string& label);

/// A whole drawing, on white.
std::string svg_document(int width, int height, const std::string& content);

}  // namespace terracast::io
