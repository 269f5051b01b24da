#include "engine/tools/rules/neighbourhood.hpp"

#include <array>
#include <cmath>

#include "engine/errors.hpp"
#include "engine/text.hpp"

namespace terracast::rules {

namespace {

constexpr std::size_t most_typed_offsets = 4096;

std::vector<Displacement> typed_offsets(const std::string& text, bool is_volume) {
    std::vector<Displacement> neighbours;
    for (const std::string_view item : split_list(text, ';')) {
        if (item.empty()) continue;
        const std::vector<std::string_view> parts = split_list(item);
        std::array<double, 3> numbers{};
        bool is_sound = parts.size() == (is_volume ? 3 : 2);
        for (std::size_t axis = 0; is_sound && axis < parts.size(); ++axis) {
            const double number = numbers.at(axis) = to_number(parts[axis]).value_or(0.5);
            is_sound = number == std::floor(number) && std::abs(number) <= farthest_offset;
        }
        if (!is_sound) {
            throw InputError(
                "`neighbourhood` must be moore, von_neumann, hexagonal, or offsets such as {} of "
                "up to {} cells, not '{:.40}'.",
                is_volume ? "-1,0,0;0,0,1" : "-1,0;1,0", farthest_offset, item);
        }
        const Displacement way{numbers[0], numbers[1], numbers[2]};
        if (std::ranges::count(neighbours, way) > 0) {
            throw InputError("`neighbourhood` has the offset {:.40} twice.", item);
        }
        neighbours.push_back(way);
        if (neighbours.size() > most_typed_offsets) break;
    }
    if (neighbours.empty() || neighbours.size() > most_typed_offsets) {
        throw InputError("`neighbourhood` must have a name, or from 1 to {} offsets.",
                         most_typed_offsets);
    }
    return neighbours;
}

}  // namespace

bool is_hexagonal(const RuleOptions& options) {
    return lower_case(options.neighbourhood) == "hexagonal";
}

std::vector<Displacement> neighbours_for(const RuleOptions& options, bool is_volume) {
    const std::string name = lower_case(options.neighbourhood);
    const int radius = options.radius_cells;
    if (name != "moore" && name != "von_neumann" && name != "hexagonal") {
        std::vector<Displacement> typed = typed_offsets(name, is_volume);
        if (radius != 1) {
            throw InputError("`radius_cells` is only for a `neighbourhood` with a name.");
        }
        return typed;
    }
    const bool hexagons = is_hexagonal(options);
    if (hexagons && is_volume) {
        throw InputError("A `volume` cannot have a hexagonal `neighbourhood`.");
    }
    std::vector<Displacement> neighbours;
    const int depth = is_volume ? radius : 0;
    for (int layer = -depth; layer <= depth; ++layer) {
        for (int row = -radius; row <= radius; ++row) {
            for (int col = -radius; col <= radius; ++col) {
                const double aside = col + (hexagons && row % 2 != 0 ? 0.5 : 0);
                const double steps =
                    std::abs(row) * (hexagons ? 0.5 : 1) + std::abs(aside) + std::abs(layer);
                if (steps > 0 && (name == "moore" || steps <= radius)) {
                    neighbours.push_back({1.0 * row, aside, 1.0 * layer});
                }
            }
        }
    }
    return neighbours;
}

}  // namespace terracast::rules
