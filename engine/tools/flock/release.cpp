#include "engine/tools/flock/release.hpp"

#include <numbers>
#include <numeric>

#include "engine/io/vector/prepared_shape.hpp"
#include "kernels/flock/flight.hpp"

namespace terracast::flocking {

namespace {

/// Birds that keep one height start in a layer this thick, in metres.
constexpr double layer_thickness = 10;

io::InputTable read_shapes(const PointsInput& input, const std::string& key,
                           const io::InputGrid& inputs) {
    io::InputTable table = io::table_of_points(input, key, [&] {
        return io::read_features(input.path, key, inputs.grid(), inputs.context());
    });
    for (io::Row& row : table.rows) {
        if (row.shape && row.shape.dimension() > 0) row.shape = row.shape.in_short_chords();
    }
    io::move_to(inputs.grid(), table, inputs.context().warn, inputs.context().progress);
    return table;
}

InputError off_the_ground(const Georeference& grid) {
    return InputError(
        "Hardly any of `release` lies on the DEM's ground, which covers {}. Check its CRS.",
        grid.describe());
}

/// Returns the radius within which birds are about as dense as in a flock.
double radius_for(std::span<const NamedSpecies> all, std::size_t points) {
    double area = 0;
    for (const Species& species : all) {
        area += 0.7 * species.count * std::pow(species.separation, 3) /
                std::max(species.height_spread, layer_thickness);
    }
    return std::sqrt(area / static_cast<double>(std::max<std::size_t>(points, 1)) /
                     std::numbers::pi);
}

}  // namespace

Vector3<float> towards(double azimuth) {
    const double angle = azimuth * std::numbers::pi / 180;
    return {static_cast<float>(std::sin(angle)), static_cast<float>(std::cos(angle)), 0};
}

Release::Release(const FlockOptions& options, const Airspace& airspace, const io::InputGrid* inputs,
                 Window window)
    : options_(&options), airspace_(&airspace), window_(window) {
    if (inputs == nullptr) return;
    read_release(*inputs, window);
    if (!options.goal) return;
    const io::InputTable table = read_shapes(options.goal, "goal", *inputs);
    for (const io::Row& row : table.rows) {
        if (!row.shape) {
            throw table.bad_row(row,
                                "it has no place on the DEM's map. For a far goal, set `heading`");
        }
    }
    goal_ = segments_of(table);
}

std::vector<Release::Segment> Release::segments_of(const io::InputTable& table) const {
    std::vector<Segment> segments;
    for (const io::Row& row : table.rows) {
        for (const io::Line& line : row.shape ? row.shape.lines() : std::vector<io::Line>()) {
            const std::vector<Coordinates> places = values_of(line, [&](const io::Vertex& vertex) {
                const std::optional<Coordinates> at = airspace_->on_plane(vertex.at);
                if (!at || !std::isfinite(at->x + at->y)) {
                    throw table.bad_row(row, "it lies off the globe. Check its CRS");
                }
                return *at;
            });
            if (places.size() == 1) segments.push_back({places.front(), places.front()});
            for (std::size_t end = 1; end < places.size(); ++end) {
                segments.push_back({places[end - 1], places[end]});
            }
        }
    }
    return segments;
}

void Release::read_release(const io::InputGrid& inputs, Window window) {
    const io::InputTable table = read_shapes(options_->release, "release", inputs);
    int dimension = -1;
    for (const io::Row& row : table.rows) {
        if (row.shape && dimension >= 0 && row.shape.dimension() != dimension) {
            throw table.bad_row(row, "`release` must be all points, all lines or all polygons");
        }
        if (row.shape) dimension = row.shape.dimension();
    }
    if (dimension <= 0) {
        points_.emplace(options_->release, "release", inputs.grid(), window, inputs.context());
        return;
    }
    if (dimension == 1) {
        lines_ = segments_of(table);
        sizes_ = values_of(lines_, [](const Segment& each) {
            return std::hypot(each.to.x - each.from.x, each.to.y - each.from.y);
        });
    }
    for (const io::Row& row : table.rows) {
        const io::Shape valid =
            dimension == 2 && row.shape ? row.shape.as_valid_polygons() : io::Shape();
        for (const io::Shape& part : valid ? valid.parts() : std::vector<io::Shape>()) {
            sizes_.push_back(part.area());
            polygons_.emplace_back([this, box = part.bounds(),
                                    shape = std::make_shared<io::PreparedShape>(part),
                                    inner = part.inner_point()](Draws& draws) {
                // A sliver may be missed every time.
                Coordinates at = inner.value_or(Coordinates{box.x_min, box.y_min});
                for (int tries = 0; tries < 10'000; ++tries) {
                    const Coordinates drawn{std::lerp(box.x_min, box.x_max, draws.uniform()),
                                            std::lerp(box.y_min, box.y_max, draws.uniform())};
                    if (!shape->covers(drawn)) continue;
                    at = drawn;
                    break;
                }
                return airspace_->on_plane(at).value_or(Coordinates{nodata, nodata});
            });
        }
    }
    std::partial_sum(sizes_.begin(), sizes_.end(), sizes_.begin());
    if (sizes_.empty() || sizes_.back() == 0) {
        throw InputError("{} has no length and no area.", table.name);
    }
}

Coordinates Release::draw_place(int bird, double radius, Draws& draws) const {
    if (!centres_.empty()) {
        const Coordinates centre = centres_[bird % centres_.size()];
        const double far = radius * std::sqrt(draws.uniform());
        const Vector3<float> way = towards(360.0 * draws.uniform());
        return {centre.x + far * way.x, centre.y + far * way.y};
    }
    if (sizes_.empty()) {
        return {options_->box_size * draws.uniform(), options_->box_size * draws.uniform()};
    }
    const auto index =
        std::ranges::upper_bound(sizes_, sizes_.back() * draws.uniform()) - sizes_.begin();
    if (lines_.empty()) return polygons_[index](draws);
    const auto [from, to] = lines_[index];
    const double share = draws.uniform();
    return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}

/// Birds that start within some metres of each other share their goal, which is found once.
Cell Release::goal_from(Place place) {
    constexpr int shift = 13;
    const auto [known, is_new] = known_goals_.try_emplace({place.x >> shift, place.y >> shift});
    if (!is_new) return known->second;
    const auto middle_of = [](int cell) { return std::ldexp(cell + 0.5, shift) / units_per_metre; };
    const Coordinates own{middle_of(known->first.first), middle_of(known->first.second)};
    Coordinates nearest;
    double least = HUGE_VAL;
    for (const auto [from, to] : goal_) {
        const Coordinates along{to.x - from.x, to.y - from.y};
        const double square = along.x * along.x + along.y * along.y;
        const double share =
            square > 0
                ? std::clamp(((own.x - from.x) * along.x + (own.y - from.y) * along.y) / square,
                             0.0, 1.0)
                : 0;
        const Coordinates foot{from.x + share * along.x, from.y + share * along.y};
        if (const double apart = std::pow(foot.x - own.x, 2) + std::pow(foot.y - own.y, 2);
            apart < least) {
            least = apart;
            nearest = foot;
        }
    }
    if (const double far = std::hypot(nearest.x, nearest.y); far > plane_radius) {
        throw InputError(
            "`goal` lies {:.0f} km from the DEM, which covers {}. Check its CRS and the order of x "
            "and y. For a far goal, set `heading`.",
            far / 1000, airspace_->grid().describe());
    }
    return known->second = {in_units(nearest.x), in_units(nearest.y)};
}

std::vector<Start> Release::starts(std::span<const NamedSpecies> species, int members, int sample,
                                   GridView<const float> heights, const Warn& warn,
                                   Progress& progress) {
    if (points_) {
        points_->keep_on_ground(values_of(points_->all(), [&](const io::PlacedPoint& each) {
            return heights[window_.local(each.cell)];
        }));
        centres_ = values_of(points_->all(), [&](const io::PlacedPoint& each) {
            return airspace_->on_plane(each.at).value_or(Coordinates{});
        });
    }
    const double radius = radius_for(species, centres_.size());
    const Lattice lattice = airspace_->lattice();
    const auto is_on_ground = [&](Coordinates at) {
        if (!(std::hypot(at.x, at.y) < plane_radius)) return false;
        const GridPoint point = lattice.locate({in_units(at.x), in_units(at.y)}).at;
        const Cell cell{static_cast<int>(std::floor(point.col)),
                        static_cast<int>(std::floor(point.row))};
        return !heights || (heights.window().contains(cell) && !std::isnan(heights[cell]));
    };
    std::int64_t per_member = 0;
    for (const Species& each : species) per_member += each.count;
    std::vector<Start> starts;
    starts.reserve(members * per_member);
    std::size_t misses = 0;
    int at_goal = 0;
    int trails = 0;
    for (int group = 0; group < members * std::ssize(species); ++group) {
        const Species& own = species[group % species.size()];
        const std::int64_t traced =
            group < std::ssize(species) && sample > 0
                ? std::max<std::int64_t>(1, std::int64_t{sample} * own.count / per_member)
                : 0;
        for (int bird = 0; bird < own.count; ++bird) {
            Draws draws(options_->seed, static_cast<int>(starts.size()), Draws::at_release);
            Coordinates at = draw_place(bird, radius, draws);
            for (; !is_on_ground(at); at = draw_place(bird, radius, draws)) {
                if (++misses > 1000 + 100 * starts.size()) throw off_the_ground(airspace_->grid());
            }
            const double level = draws.uniform() - 0.5;
            const double height = own.height + level * own.height_spread;
            const double first =
                heights ? std::max<double>(
                              own.height + level * std::max(own.height_spread, layer_thickness),
                              least_height)
                        : (level + 0.5) * options_->box_size;
            Start& start = starts.emplace_back(
                Start{{in_units(at.x), in_units(at.y), in_units(first)},
                      towards(options_->heading.value_or(360.0 * draws.uniform())),
                      {},
                      static_cast<float>(height),
                      bird < traced ? trails++ : -1});
            if (goal_.empty()) {
                start.goal = {in_units(plane_radius * start.direction.x),
                              in_units(plane_radius * start.direction.y)};
            } else {
                start.goal = goal_from(start.place);
                const Velocity way =
                    metres_between(start.place, {start.goal.col, start.goal.row, start.place.z});
                start.direction = unit_or(way, start.direction);
                at_goal += length_of(way) <= options_->goal_radius ? 1 : 0;
            }
            if (bird % 256 == 0) progress.poll();
        }
    }
    if (!sizes_.empty() && misses > starts.size() / 20) {
        warn(fmt::format(
            "About {:.0f}% of `release` lies off the DEM's ground. All birds start on the rest.",
            100.0 * static_cast<double>(misses) / static_cast<double>(misses + starts.size())));
    }
    if (at_goal > 0) {
        warn(fmt::format("{} birds start within `goal_radius` of `goal`, and end at once.",
                         at_goal));
    }
    return starts;
}

}  // namespace terracast::flocking
