#include "engine/io/files/damage.hpp"

#include <cpl_vsi_virtual.h>
#include <ogrsf_frmts.h>

#include <cstring>
#include <utility>

#include "engine/awaited.hpp"
#include "engine/io/files/paths.hpp"
#include "engine/io/raster/read/text_grid.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

/// Returns the minimum file size in bytes for formats whose driver fills a missing end with zeros,
/// and 0 for other formats.
vsi_l_offset least_file_size(GDALRasterBand& band) {
    GDALDataset& dataset = *band.GetDataset();
    const vsi_l_offset values = static_cast<vsi_l_offset>(band.GetXSize()) * band.GetYSize() *
                                dataset.GetRasterCount() *
                                GDALGetDataTypeSizeBytes(band.GetRasterDataType());
    const std::string_view format = dataset.GetDriverName();
    if (format == "ENVI" && dataset.GetMetadataItem("file_compression", "ENVI") == nullptr) {
        GDALDataset::RawBinaryLayout layout;
        return dataset.GetRawBinaryLayout(layout) ? layout.nImageOffset + values : 0;
    }
    constexpr vsi_l_offset csf_header = 256;
    if (format == "PCRaster") return csf_header + values;
    if (format != "netCDF") return 0;
    // Only classic NetCDF has a known minimum size, since it is never compressed.
    const GDALOpenInfo file(CPLStringList(dataset.GetFileList())[0], GA_ReadOnly);
    return file.nHeaderBytes > 3 && std::memcmp(file.pabyHeader, "CDF", 3) == 0 ? values : 0;
}

std::string first_value_of(GDALDataset& database, const std::string& query) {
    const GdalScope gdal;
    OGRLayer* const rows = database.ExecuteSQL(query.c_str(), nullptr, nullptr);
    const OGRFeatureUniquePtr first(rows != nullptr ? rows->GetNextFeature() : nullptr);
    const std::string value = first ? first->GetFieldAsString(0) : gdal.error();
    if (rows != nullptr) database.ReleaseResultSet(rows);
    return value;
}

bool inflates(const std::vector<char>& block, std::vector<char>& scratch) {
    if (CPLZLibInflate(block.data(), block.size(), scratch.data(), scratch.size(), nullptr) !=
        nullptr) {
        return true;
    }
    // GDAL shows one large strip as many rows, so a sound block may need more room.
    const std::unique_ptr<void, decltype(&VSIFree)> whole(
        CPLZLibInflate(block.data(), block.size(), nullptr, 0, nullptr), VSIFree);
    return whole != nullptr;
}

}  // namespace

InputError unreadable(const std::string& name, const std::string& reason) {
    return InputError("{} cannot be read, and may be cut off or damaged: {}", name, reason);
}

void check_whole(GDALRasterBand& band, const std::string& name, Progress& progress) {
    const GdalScope gdal;
    GDALDataset& dataset = *band.GetDataset();
    const std::string_view format = dataset.GetDriverName();
    if (format == "VRT" || format == "GTI") return;
    if (is_ascii_grid(dataset)) return check_ascii_grid(dataset, name, progress);
    check_database(dataset, "", name, progress);

    float last = 0;
    const Window corner = Window::of({band.GetXSize() - 1, band.GetYSize() - 1});
    if (read_window(band, corner, &last, 1) != CE_None || gdal.failed()) {
        throw unreadable(name, gdal.error());
    }
    band.DropCache();

    const vsi_l_offset needed = least_file_size(band);
    if (needed == 0) return;
    const std::int64_t size = size_of(CPLStringList(dataset.GetFileList())[0]);
    if (std::cmp_less(size, needed)) {
        throw unreadable(name, fmt::format("it has {} bytes and needs {}.", size, needed));
    }
}

void check_blocks(GDALRasterBand& band, Window window, const std::string& name) {
    const GdalScope gdal;
    GDALDataset& dataset = *band.GetDataset();
    if (std::string_view(dataset.GetDriverName()) != "GTiff") return;
    const char* const codec = dataset.GetMetadataItem("COMPRESSION", "IMAGE_STRUCTURE");
    const std::string path = dataset.GetDescription();
    // Reading again from an archive or a server would cost far more.
    if (codec == nullptr || std::string_view(codec) != "DEFLATE" || path.starts_with("/vsi") ||
        !is_local(path)) {
        return;
    }
    const VSIVirtualHandleUniquePtr file(VSIFOpenL(path.c_str(), "rb"));
    if (!file) return;

    Cell size;
    band.GetBlockSize(&size.col, &size.row);
    std::vector<char> scratch(std::size_t{1} * size.col * size.row * dataset.GetRasterCount() *
                              GDALGetDataTypeSizeBytes(band.GetRasterDataType()));
    std::vector<char> block;
    const std::int64_t file_size = size_of(path);
    for (int row = window.row / size.row; row < divide_up(window.end_row(), size.row); ++row) {
        for (int col = window.col / size.col; col < divide_up(window.end_col(), size.col); ++col) {
            const auto [offset, bytes] = place_of_block(band, {col, row});
            if (bytes == 0) continue;  // A sparse file omits the block.
            block.resize(std::min(bytes, file_size));
            if (file->Seek(offset, SEEK_SET) != 0 ||
                file->Read(block.data(), block.size(), 1) != 1 || !inflates(block, scratch)) {
                throw unreadable(
                    name, fmt::format("the block at column {} and row {} fails its checksum.",
                                      col * size.col, row * size.row));
            }
        }
    }
}

void check_database(GDALDataset& dataset, const std::string& table, const std::string& name,
                    Progress& progress) {
    if (std::string_view(dataset.GetDriverName()) != "GPKG") return;
    const std::string file = CPLStringList(dataset.GetFileList())[0];
    if (!is_local(file)) return;
    // SQLite reads a page that is cut short as if it ended in zeros.
    const std::int64_t page = CPLAtoGIntBig(first_value_of(dataset, "PRAGMA page_size").c_str());
    if (page > 0 && size_of(file) % page != 0) throw unreadable(name, "it ends within a page.");

    // GDAL treats a tile that SQLite cannot read as absent.
    const std::string query =
        table.empty() ? "PRAGMA quick_check(1)"
                      : fmt::format("PRAGMA quick_check('{}')", replaced(table, "'", "''"));
    std::future<std::string> verdict =
        std::async(std::launch::async, first_value_of, std::ref(dataset), query);
    try {
        const std::string found = awaited(verdict, progress);
        if (found != "ok") {
            throw unreadable(name, fmt::format("{:.200}", replaced(found, "\n", " ")));
        }
    } catch (const Cancelled&) {
        dataset.AbortSQL();
        throw;
    }
}

}  // namespace terracast::io
