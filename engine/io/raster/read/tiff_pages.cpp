#include "engine/io/raster/read/tiff_pages.hpp"

#include <cpl_vsi_virtual.h>
#include <fmt/format.h>

#include <array>

namespace terracast::io {

// GDAL finds a page by its number by reading all before it, which for 4,000 pages takes minutes.
// So the paths have the offsets, from the chain of directories (TIFF 6.0, section 2, and BigTIFF).
std::vector<std::string> tiff_pages_of(GDALDataset& dataset) {
    constexpr std::string_view prefix = "GTIFF_DIR:";
    const std::string path = dataset.GetDescription();
    if (std::string_view(dataset.GetDriverName()) != "GTiff" || path.starts_with(prefix)) return {};
    const CPLStringList parts(CSLConstList{dataset.GetMetadata("SUBDATASETS")});
    const VSIVirtualHandleUniquePtr file(parts.empty() ? nullptr : VSIFOpenL(path.c_str(), "rb"));
    if (!file) return {};

    bool is_little_endian = true;
    const auto number_at = [&](std::uint64_t offset, int size) {
        std::array<std::uint8_t, 8> bytes{};
        file->Seek(offset, SEEK_SET);
        file->Read(bytes.data(), 1, size);
        std::uint64_t number = 0;
        for (int index = 0; index < size; ++index) {
            number = number << 8 | bytes.at(is_little_endian ? size - 1 - index : index);
        }
        return number;
    };
    is_little_endian = number_at(0, 1) == 'I';
    const bool is_big_tiff = number_at(2, 2) == 43;
    const int offset_size = is_big_tiff ? 8 : 4;
    const int count_size = is_big_tiff ? 8 : 2;
    const int entry_size = is_big_tiff ? 20 : 12;

    std::vector<std::string> pages;
    std::uint64_t offset = number_at(offset_size, offset_size);
    int directory = 1;
    for (const std::string_view part : parts) {
        const std::string name(part.substr(part.find('=') + 1));
        if (!name.starts_with(prefix)) continue;
        // Overviews and masks are directories too, and no pages.
        for (const int wanted = std::stoi(name.substr(prefix.size())); directory < wanted;
             ++directory) {
            offset = number_at(offset + count_size + entry_size * number_at(offset, count_size),
                               offset_size);
        }
        pages.push_back(fmt::format("{}off:{}:{}", prefix, offset, path));
    }
    return pages;
}

}  // namespace terracast::io
