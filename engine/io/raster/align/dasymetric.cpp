#include "engine/io/raster/align/dasymetric.hpp"

#include <cpl_quad_tree.h>

#include <algorithm>
#include <span>

#include "engine/io/gdal.hpp"
#include "engine/io/raster/read/open_raster.hpp"
#include "engine/io/vector/contour.hpp"
#include "engine/io/vector/prepared_shape.hpp"

namespace terracast::io {

namespace {

std::vector<Shape> sites_of_layer(const InputTable& layer) {
    std::vector<Shape> sites;
    for (const Row& row : layer.rows) {
        if (!row.shape) continue;
        const int dimension = row.shape.dimension();
        if (dimension == 1 || (!sites.empty() && dimension != sites.front().dimension())) {
            throw layer.bad_row(row, "the layer must be all points, or all polygons");
        }
        if (const Shape shape = dimension == 2 ? row.shape.as_valid_polygons() : row.shape) {
            std::ranges::move(shape.parts(), std::back_inserter(sites));
        }
    }
    return sites;
}

/// Returns 1 for the cells above 0. Warns of values that are more likely voids.
Grid<std::uint8_t> marks_in(const ValueReader& raster, Window piece, const InputContext& context) {
    const Grid<double> values = raster.read(piece, context.progress);
    const auto cells = values.view().cells();
    const auto odd = std::ranges::find_if(
        cells, [](double value) { return value < 0 || value == 32767 || value == 65535; });
    if (odd != cells.end()) {
        context.warn(
            fmt::format("{} holds {}, which is taken as {}. If it marks voids, declare it "
                        "as nodata.",
                        raster.name(), *odd, *odd > 0 ? "marked" : "not marked"));
    }
    Grid<std::uint8_t> marks(piece.cols, piece.rows);
    std::ranges::transform(cells, marks.view().data, [](double value) { return value > 0; });
    return marks;
}

Sites sites_of_raster(const ValueReader& raster, const Georeference& area,
                      const InputContext& context) {
    const Reprojection to_grid(raster.georeference().crs, area.crs);
    std::vector<Shape> sites;
    for (const auto& [side, touched] : raster.sides_under(area)) {
        check_amount(raster.name(), touched, 1 << 28);
        const Tiling pieces{touched, 128, 128};  // Small polygons are quick to clip.
        for (int index = 0; index < pieces.size(); ++index) {
            const Grid<std::uint8_t> marks = marks_in(raster, pieces[index], context);
            const Shape marked = to_grid(outline_of(
                marks.view(), side.transform.starting_at(pieces[index]), context.progress));
            if (const Shape valid = marked ? marked.as_valid_polygons() : marked) {
                std::ranges::move(valid.parts(), std::back_inserter(sites));
            }
        }
    }
    const Georeference& own = raster.georeference();
    Shape known;
    for (const auto& [side, touched] : raster.sides_under(area)) {
        const Window cells = overlap(touched.grown(2), own.window());
        const Shape outline = to_grid(Shape::outline(side.transform, cells).in_short_chords());
        if (outline) known = known ? known.with(outline) : outline;
    }
    return {std::move(sites), known};
}

/// Finds the shapes whose bounds meet a rectangle.
class ShapeIndex {
public:
    /// The shapes, of which there must be some, must outlive the index.
    explicit ShapeIndex(const std::vector<Shape>& shapes) : bounds_(shapes.front().bounds()) {
        for (const Shape& shape : shapes) bounds_ = enclosing(bounds_, shape.bounds());
        const CPLRectObj whole = rectangle_of(bounds_);
        tree_.reset(CPLQuadTreeCreate(&whole, nullptr));
        CPLQuadTreeSetMaxDepth(tree_.get(),
                               CPLQuadTreeGetAdvisedMaxDepth(static_cast<int>(shapes.size())));
        for (const Shape& shape : shapes) {
            const CPLRectObj own = rectangle_of(shape.bounds());
            // NOLINTNEXTLINE(*-const-cast): The tree only hands the pointer back.
            CPLQuadTreeInsertWithBounds(tree_.get(), const_cast<Shape*>(&shape), &own);
        }
    }

    Bounds bounds() const { return bounds_; }

    std::vector<const Shape*> near(Bounds area) const {
        const CPLRectObj wanted = rectangle_of(area);
        int count = 0;
        void** const found = CPLQuadTreeSearch(tree_.get(), &wanted, &count);
        std::vector<const Shape*> shapes(count);
        std::ranges::transform(std::span(found, count), shapes.begin(),
                               [](void* each) { return static_cast<const Shape*>(each); });
        VSIFree(static_cast<void*>(found));
        return shapes;
    }

private:
    static CPLRectObj rectangle_of(Bounds area) {
        return {area.x_min, area.y_min, area.x_max, area.y_max};
    }

    Bounds bounds_;
    std::unique_ptr<CPLQuadTree, decltype(&CPLQuadTreeDestroy)> tree_{nullptr, CPLQuadTreeDestroy};
};

/// Returns the sites within the polygons, each counted as its area, or as 1 for a point.
std::vector<Counted> sites_within(const Shape& polygons, const ShapeIndex& index) {
    const std::vector<const Shape*> candidates = index.near(polygons.bounds());
    if (candidates.empty()) return {};
    const PreparedShape district(polygons);
    std::vector<Counted> found;
    for (const Shape* const site : candidates) {
        if (site->dimension() == 0) {
            const Bounds at = site->bounds();
            if (district.covers({at.x_min, at.y_min})) found.push_back({*site, 1});
        } else if (const Shape inside = district.clip(*site)) {
            // Where outlines nearly coincide, a sliver could otherwise get all of a district.
            constexpr double least_share = 1e-3;
            const double area = inside.area();
            if (area > least_share * std::min(site->area(), polygons.area())) {
                found.push_back({inside, area});
            }
        }
    }
    return found;
}

}  // namespace

Sites read_sites(const RasterInput& mask, std::string_view parameter, Bounds area,
                 const InputGrid& inputs) {
    constexpr int side = 100;
    const Georeference cover{side,
                             side,
                             {area.x_min, (area.x_max - area.x_min) / side, 0, area.y_max, 0,
                              (area.y_min - area.y_max) / side},
                             inputs.grid().crs};
    const InputGrid wider(cover, inputs.context());
    Sites sites =
        is_vector(mask)
            ? Sites{sites_of_layer(wider.read_features(mask.path, parameter, Keep::near_grid))}
            : sites_of_raster(wider.open_values(mask, parameter), cover, inputs.context());
    if (sites.shapes.empty()) {
        throw InputError("`{}` marks nothing within {}. Check its CRS.", parameter,
                         cover.describe());
    }
    return sites;
}

Placed placed_on(const Sites& sites, const std::vector<Counted>& parts, Progress& progress) {
    const GdalScope gdal;
    const ShapeIndex index(sites.shapes);
    const auto [x_min, x_max, y_min, y_max] = index.bounds();
    const PreparedShape reach(sites.known ? sites.known
                                          : Shape::outline({x_min - 1, x_max - x_min + 2, 0,
                                                            y_min - 1, 0, y_max - y_min + 2},
                                                           {0, 0, 1, 1}));
    Placed placed;
    for (Counted part : parts) {
        progress.poll();
        const bool is_area = part.shape.dimension() == 2;
        const std::vector<Counted> own =
            is_area ? sites_within(part.shape, index) : std::vector<Counted>{};
        if (own.empty()) {
            placed.parts.push_back(part);
            placed.left += is_area ? part.count : 0;
            continue;
        }
        const Shape reached = reach.clip(part.shape);
        const double share = reached ? reached.area() / part.shape.area() : 0;
        if (const Shape beyond =
                sites.known && share < 1 - 1e-6 ? part.shape.without(sites.known) : Shape()) {
            placed.left += placed.parts.emplace_back(beyond, (1 - share) * part.count).count;
            part.count *= share;
        }
        double weights = 0;
        for (const Counted& site : own) weights += site.count;
        for (const Counted& site : own) {
            placed.parts.push_back({site.shape, part.count * site.count / weights});
        }
        placed.moved += part.count;
        placed.from_beyond += !sites.known && share < 0.5 ? part.count : 0;
    }
    return placed;
}

}  // namespace terracast::io
