#include "engine/tools/detection/search.hpp"

namespace terracast::detection {

namespace {

Box turned_bounds(Box box, double degrees) {
    const GridOffset way = Placement::turned({}, {}, degrees).per_col;
    return {box.x, box.y, std::abs(way.cols) * box.width + std::abs(way.rows) * box.height,
            std::abs(way.rows) * box.width + std::abs(way.cols) * box.height};
}

Window cells_under(const Box& box) {
    const Cell first{static_cast<int>(std::floor(box.x - box.width / 2)),
                     static_cast<int>(std::floor(box.y - box.height / 2))};
    return {first.col, first.row, static_cast<int>(std::ceil(box.x + box.width / 2)) - first.col,
            static_cast<int>(std::ceil(box.y + box.height / 2)) - first.row};
}

/// The whole image turned back by an angle, so that objects at that angle stand upright in it.
struct TurnedFrame {
    TurnedFrame(Cell image, double its_degrees) : degrees(its_degrees) {
        const Box whole = Box::of({0, 0, image.col, image.row});
        const Box bounds = turned_bounds(whole, degrees);
        size = {static_cast<int>(std::ceil(bounds.width)),
                static_cast<int>(std::ceil(bounds.height))};
        const GridOffset middle{size.col / 2.0, size.row / 2.0};
        to_image = Placement::turned(middle, {whole.x, whole.y}, degrees);
        from_image = Placement::turned({whole.x, whole.y}, middle, -degrees);
    }

    Window around(Window cells) const {
        const Box box = turned_bounds(Box::of(cells), degrees);
        const GridOffset centre = from_image(box.x, box.y);
        return cells_under({centre.cols, centre.rows, box.width, box.height});
    }

    double degrees;
    Cell size;
    Placement to_image;
    Placement from_image;
};

}  // namespace

Tile::Tile(Window cells, Pixels pixels, double most_scale)
    : cells_(cells), pyramid_(std::move(pixels.image), most_scale) {
    const GridView<const std::uint8_t> voids = pixels.voids.view();
    if (!voids) return;
    voids_before_ = {voids.cols + 1, voids.rows + 1, 0};
    int in_row = 0;
    for_each_cell(voids, voids.window(), [&](Cell cell, int is_void) {
        in_row = (cell.col > 0 ? in_row : 0) + is_void;
        voids_before_[{cell.col + 1, cell.row + 1}] =
            voids_before_[{cell.col + 1, cell.row}] + in_row;
    });
}

bool Tile::is_whole(const Box& box) const {
    const Window part = pyramid_[0].part;
    const Window wanted = cells_under(box);
    const Window held = part.local(overlap(wanted, part));
    if (std::max(wanted.cols - held.cols, wanted.rows - held.rows) >
        1 + std::max(wanted.cols, wanted.rows) / 8) {
        return false;
    }
    const auto before = [&](int col, int row) { return voids_before_[{col, row}]; };
    if (!voids_before_.view()) return true;
    const int voids = before(held.end_col(), held.end_row()) - before(held.col, held.end_row()) -
                      (before(held.end_col(), held.row) - before(held.col, held.row));
    // Pure white or black is often tagged as nodata, and a stray pixel of it hides nothing.
    return voids <= held.size() / 200;
}

Box bounds_of(const Object& object) { return turned_bounds(object.box, object.rotation); }

int Sweep::halo_for(const Cascade& cascade) const {
    const int halo = halo_of(cascade.window, levels);
    return turns() ? halo * 3 / 2 + 4 : halo;
}

Found search(const Cascade& cascade, const Sweep& sweep, const Tile& tile, Device device,
             Progress& progress) {
    const Image& image = tile.pyramid()[0];
    const Window whole{0, 0, image.size.col, image.size.row};
    Found found;
    for (const double degrees : sweep.rotations) {
        const TurnedFrame frame(image.size, degrees);
        const Window all{0, 0, frame.size.col, frame.size.row};
        // Rounding may put the centres of a window and of its box on the two sides of a seam.
        Window centres = overlap(frame.around(tile.cells()).grown(2), all);
        if (sweep.skips) centres = {0, centres.row, centres.end_col(), centres.rows};
        std::optional<Pyramid> turned;
        if (degrees != 0) {
            Image pixels(frame.size,
                         overlap(centres.grown(halo_of(cascade.window, sweep.levels)), all),
                         image.channels);
            tile.pyramid().sample(frame.to_image, pixels);
            turned.emplace(std::move(pixels), sweep.most_scale_for(cascade));
        }
        const std::size_t room = sweep.most_windows - found.windows.size();
        const Hits hits =
            scan(cascade, turned ? *turned : tile.pyramid(),
                 {sweep.levels, centres, sweep.skips, room}, device, progress, tile.cells().size());
        if (hits.found.size() > room) return {std::vector<Object>(sweep.most_windows + 1)};
        found.scanned += hits.windows;
        found.dull += hits.dull;
        for (const Hit& hit : hits.found) {
            Object window{Box::of(overlap(hit.cells, all)), hit.score, static_cast<float>(degrees)};
            const GridOffset centre = frame.to_image(window.box.x, window.box.y);
            window.box = {centre.cols, centre.rows, window.box.width, window.box.height};
            const Cell cell{static_cast<int>(std::floor(centre.cols)),
                            static_cast<int>(std::floor(centre.rows))};
            if (overlap(tile.cells(), whole).contains(cell) && tile.is_whole(bounds_of(window))) {
                found.windows.push_back(window);
            }
        }
    }
    return found;
}

std::vector<Object> objects_of(std::vector<Object> windows, const Detector& detector,
                               double overlap, Progress& progress) {
    // Boxes are merged upright, so one that is turned by about a right angle lies on its side.
    const auto lay_down = [](Object& object) {
        if (std::abs(std::remainder(object.rotation, 180.0F)) > 45) {
            std::swap(object.box.width, object.box.height);
        }
    };
    for (Object& window : windows) {
        window.box.width /= detector.margin();
        window.box.height /= detector.margin();
        lay_down(window);
    }
    // Objects overlap less than their windows do.
    const double same = detector.training ? 0.3 : 0.5;
    std::vector<Object> objects = merged(
        std::move(windows), detector.cascade.stages.back().threshold, same, overlap, progress);
    std::ranges::for_each(objects, lay_down);
    return objects;
}

}  // namespace terracast::detection
