#include "engine/tools/waves/section_raster.hpp"

#include <fmt/format.h>

#include "engine/io/table/input_table.hpp"

namespace terracast::waves {

SectionRaster::SectionRaster(const RasterInput& input, const Materials& materials,
                             const io::InputContext& context)
    : reader_(io::ValueReader::of_image(input, "input", context.warn, context.progress)),
      materials_(&materials) {
    context.note_files(reader_.files());
    const int count = reader_.band_count();
    if (grid().crs.is_geographic() || (count < 3 && !materials.has_classes())) throw no_section();
    if (count < 3) {
        bands_ = {1};
        return;
    }
    io::Row names;
    for (int band = 1; band <= std::min(count, 100); ++band) {
        reader_.select_band(band, context.progress);
        names.add_cell(reader_.label().description);
        if (reader_.label().colour != io::Colour::none &&
            reader_.format().type == io::DataType::uint8) {
            throw InputError(
                "{} is a picture in colour. Make it one band of classes, and list those in "
                "`materials`.",
                reader_.name());
        }
    }
    for (const char* const pattern : {"v_?p", "v_?s", "density|rho", "q"}) {
        const std::vector<std::size_t> found = io::columns_named(names, pattern);
        if (found.empty()) break;
        bands_.push_back(static_cast<int>(found.front()) + 1);
    }
    if (bands_.size() >= 3) return;
    if (count > 4) {
        throw InputError("{} has {} bands, so three of them must be named vp, vs and density.",
                         reader_.name(), count);
    }
    bands_ = {1, 2, 3, 4};
    bands_.resize(count);
}

InputError SectionRaster::no_section() const {
    return InputError(
        "{} is no section: that is a raster of distance and height, with the bands vp, vs and "
        "density, or with classes that `materials` lists. To cut one from a DEM, run "
        "ground_section.",
        reader_.name());
}

Material SectionRaster::of_class(float number) const {
    if (const std::optional<Material> found = materials_->of_class(number)) return *found;
    if (number != std::round(number)) throw no_section();
    throw InputError(
        "{} holds the class {:g}, which `materials` lacks. Add a row for it, with the material "
        "void if it is empty space. If the raster is a DEM, run ground_section first.",
        reader_.name(), number);
}

Grid<Material> SectionRaster::read(const Warn& warn, Progress& progress) {
    Grid<Material> cells(grid().cols, grid().rows);
    Progress uncounted([&](double /*share*/) { return progress.poll(), true; });
    const Tiling pieces{grid().window(), grid().cols, 256};
    progress.expect(pieces.size());
    Grid<float> values(grid().cols, std::min(256, grid().rows) * static_cast<int>(bands_.size()));
    std::array<float, 4> last{nodata};
    Material material;
    for (int index = 0; index < pieces.size(); ++index, progress.advance()) {
        const Window piece = pieces[index];
        for (int row = 0; const int band : bands_) {
            reader_.select_band(band, uncounted);
            reader_.read_into(piece, values.view().row(std::exchange(row, row + piece.rows)),
                              piece.cols, warn, uncounted);
        }
        for_each_cell(
            GridView<Material>{cells.view().row(piece.row), piece.cols, piece.rows}, piece,
            [&](Cell cell, Material& own) {
                std::array<float, 4> given{};
                for (int band = 0; band < std::ssize(bands_); ++band) {
                    given[band] = values[{cell.col, cell.row - piece.row + band * piece.rows}];
                }
                if (std::isnan(given[3])) given[3] = 0;
                // A raster whose nodata is 0 gives water no vs.
                if (std::isnan(given[1]) && reader_.format().nodata == 0) given[1] = 0;
                if (given != last) {
                    const auto name = [&] {
                        return fmt::format("At {:.9g}, {:.9g}, {}", grid().centre_of(cell).x,
                                           grid().centre_of(cell).y, reader_.name());
                    };
                    if (std::isnan(given[0])) {
                        material = {};
                    } else {
                        material = bands_.size() == 1
                                       ? of_class(given[0])
                                       : checked_material(given[0], given[1], given[2], given[3],
                                                          name, warn);
                    }
                    last = given;
                }
                own = material;
            });
    }
    return cells;
}

}  // namespace terracast::waves
