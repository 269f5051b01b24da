#include "kernels/stencil/leapfrog/ground.hpp"

#include <cstring>
#include <string_view>

namespace terracast::kernels::leapfrog {

Ground::Ground(Window cells, int most_planes)
    : tiles_{cells, tile_cols, tile_rows},
      parts_(tiles_.size()),
      values_(tile_cells, tiles_.size() * most_planes) {}

void Ground::put(int tile, int kind, std::span<const float> planes, int kept_planes) {
    const std::size_t hash = std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(planes.data()), planes.size_bytes()});

    // A medium that varies everywhere would fill the table with tiles that never come again.
    if (constexpr std::size_t most_remembered = 1 << 14; by_hash_.size() == most_remembered) {
        by_hash_.clear();
    }
    int& first = by_hash_.try_emplace(hash, planes_).first->second;
    const auto known = values().subspan(std::size_t{tile_cells} * first);
    if (known.size() < planes.size() ||
        std::memcmp(known.data(), planes.data(), planes.size_bytes()) != 0) {
        first = planes_;
        std::ranges::copy(planes, values_.view().row(first));
        planes_ += static_cast<int>(planes.size() / tile_cells);
    }
    parts_[tile] = {first, kind, kept_planes};
}

}  // namespace terracast::kernels::leapfrog
