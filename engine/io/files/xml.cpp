#include "engine/io/files/xml.hpp"

#include <cpl_minixml.h>

#include "engine/io/gdal.hpp"

namespace terracast::io {

namespace {

void add_nodes(const CPLXMLNode* node, XmlElement& parent, int depth, const std::string& name) {
    if (constexpr int deepest = 32; depth > deepest) {
        throw InputError("{} nests its elements over {} deep.", name, deepest);
    }
    for (; node != nullptr; node = node->psNext) {
        if (node->eType == CXT_Text) {
            parent.text += std::string(parent.text.empty() ? "" : " ") + node->pszValue;
        }
        if (node->eType != CXT_Element || *node->pszValue == '?') continue;
        add_nodes(node->psChild, parent.children.emplace_back(XmlElement{node->pszValue}),
                  depth + 1, name);
    }
}

}  // namespace

const XmlElement* XmlElement::find(std::string_view child) const {
    const auto found = std::ranges::find(children, child, &XmlElement::name);
    return found != children.end() ? &*found : nullptr;
}

XmlElement parse_xml(const std::string& text, const std::string& name) {
    const GdalScope gdal;
    const CPLXMLTreeCloser tree(CPLParseXMLString(text.c_str()));
    if (!tree) {
        const std::unique_ptr<char, decltype(&VSIFree)> reason(
            CPLForceToASCII(gdal.error().c_str(), -1, '?'), VSIFree);
        throw InputError("{} is not whole XML: {:.200}", name,
                         gdal.failed() ? reason.get() : "it is empty.");
    }
    XmlElement document;
    add_nodes(tree.get(), document, 0, name);
    return document;
}

}  // namespace terracast::io
