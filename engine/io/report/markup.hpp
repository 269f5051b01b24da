// XML and SVG helpers that charts, maps and pages share.
#pragma once

#include <string>
#include <string_view>

namespace terracast::io {

/// Replaces U+FFFE and U+FFFF, the two non-ASCII characters that XML forbids, with U+FFFD.
std::string as_xml_text(const std::string& text);

/// Escapes text for XML and HTML.
std::string escaped(const std::string& text);

std::string svg_text(double x, double y, std::string_view anchor, const std::string& text,
                     std::string_view attributes = "");

/// Returns the SVG of one legend entry: a stroke, then its label.
std::string svg_key(double x, double y, const std::string& colour, double width,
                    const std::string& label, bool dashed);

/// Wraps `content` in an SVG document with a white background.
std::string svg_document(int width, int height, const std::string& content);

}  // namespace terracast::io
