// A report as one self-contained HTML file. All text is escaped.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace terracast {

class Page {
public:
    using Rows = std::vector<std::vector<std::string>>;

    Page() = default;
    explicit Page(std::string title) : title_(std::move(title)) {}

    void subtitle(const std::string& text);
    void heading(const std::string& text);
    void subheading(const std::string& text);
    void paragraph(const std::string& text);

    /// Adds a highlighted paragraph.
    void notice(const std::string& text);

    /// Adds a table whose first row is the header. All rows are of one length.
    void table(const Rows& rows);

    void drawing(const std::string& svg) { body_ += svg; }

    std::string html() const;

private:
    std::string title_;
    std::string body_;
};

namespace io {

/// Refuses a name that does not end in .html.
void check_page_format(const std::string& destination, std::string_view parameter);

}  // namespace io

}  // namespace terracast
