// The elements of an XML document, for code that does not call GDAL.
#pragma once

#include <string>
#include <vector>

namespace terracast::io {

struct XmlElement {
    std::string name;
    std::string text;
    std::vector<XmlElement> children;

    /// Returns the first child of that name, or null.
    const XmlElement* find(std::string_view child) const;
};

/// Returns an element with no name, whose child is the root. Messages call the document `name`.
XmlElement parse_xml(const std::string& text, const std::string& name);

}  // namespace terracast::io
