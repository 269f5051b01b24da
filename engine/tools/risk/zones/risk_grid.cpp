#include "engine/tools/risk/zones/risk_grid.hpp"

#include <cmath>

#include "engine/io/raster/write/raster_sink.hpp"

namespace terracast::risk {

Caveat illustrative_caveat() {
    return {"illustrative",
            "These results rest on the illustrative crash-location model, whose numbers are made "
            "up. They match no regulation, and must not be used for zoning or permits."};
}

Caveat screening_caveat(const std::string& limits) {
    return {"for screening", limits.empty() ? "For screening; not a statutory model." : limits,
            /*is_warning=*/false};
}

std::optional<Caveat> caveat_of(const io::ValueReader& grid) {
    Caveat made_up = illustrative_caveat();
    const std::string text = grid.metadata("TERRACAST_CAVEAT");
    if (grid.mentions("(" + made_up.word + ")") || text == made_up.text) return made_up;
    return text.empty() ? std::nullopt : std::optional(screening_caveat(text));
}

Grid<double> read_risks(const io::ValueReader& grid, std::string_view remedy, const Warn& warn,
                        Progress& progress) {
    Grid<double> risk = grid.read(grid.georeference().window(), progress);
    const io::Statistics values = io::Statistics::of(std::as_const(risk).view());
    if (values.count == 0) throw InputError("{} is all nodata.", grid.name());
    if (values.lowest < 0 || values.highest > 1) {
        warn(fmt::format("{} holds {:g}, which is no yearly chance. If it marks voids, {}.",
                         grid.name(), values.lowest < 0 ? values.lowest : values.highest, remedy));
    }
    return risk;
}

double risk_at(Coordinates at, GridView<const double> risk, const Georeference& grid) {
    const std::optional<Position> place = grid.position_under(at);
    if (!place || std::isnan(risk[place->cell])) return std::nan("");
    const auto [cell, offset] = *place;
    // A centre gives its cell's own value, whatever the rounding.
    const auto share_of = [](double away) { return std::abs(away) < 1e-6 ? 0 : std::abs(away); };
    const double across = share_of(offset.cols);
    const double down = share_of(offset.rows);
    double sum = 0;
    double weights = 0;
    for (const int col : {0, offset.cols < 0 ? -1 : 1}) {
        for (const int row : {0, offset.rows < 0 ? -1 : 1}) {
            const Cell next{cell.col + col, cell.row + row};
            if (!risk.window().contains(next) || std::isnan(risk[next])) continue;
            const double weight = (col == 0 ? 1 - across : across) * (row == 0 ? 1 - down : down);
            sum += weight * risk[next];
            weights += weight;
        }
    }
    return sum / weights;
}

}  // namespace terracast::risk
