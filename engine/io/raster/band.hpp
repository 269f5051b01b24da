// What describes a raster's bands, apart from their cells.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/io/raster/raster.hpp"

namespace terracast::io {

enum class Colour : std::uint8_t { none, red, green, blue, alpha };

using Rgba = std::array<std::uint8_t, 4>;

struct BandLabel {
    std::string description;
    std::optional<BandTime> time;
    /// Seconds by which the time is shifted in QGIS's temporal controller, to show the local clock.
    double clock_offset = 0;
    /// False for a time that only orders frames, since QGIS animates only bands that have dates.
    bool is_real_time = true;
    Colour colour = Colour::none;
    std::vector<Rgba> palette;  ///< The colour of each class, from 0.
};

/// QGIS plays only bands that have dates, so a simulation starts in the year 2000.
inline constexpr double start_of_simulations = 946'684'800;

/// Labels a frame of a simulation that has no time. Each gets an hour.
inline BandLabel snapshot_label(int frame, int step) {
    const double start = start_of_simulations + 3600.0 * frame;
    return {.description = "Step " + std::to_string(step),
            .time = BandTime{start, start + 3600},
            .is_real_time = false};
}

enum class DataType : std::uint8_t { float32, float64, uint8, int16, uint16, int32 };

/// How the cells of a result are stored.
struct CellFormat {
    DataType type = DataType::float32;
    /// What stands for nodata in an integer type, if any cell can be nodata. Floats use NaN, or
    /// -9999 in formats that take no NaN.
    std::optional<double> nodata;
    std::optional<std::string> unit;  ///< Replaces the unit that the output's parameter declares.

    constexpr bool is_integer() const {
        return type != DataType::float32 && type != DataType::float64;
    }

    /// Returns `use(T{})`, where T is the C++ type of the cells.
    template <class Use>
    auto visit(Use use) const {
        switch (type) {
            case DataType::float64:
                return use(double{});
            case DataType::uint8:
                return use(std::uint8_t{});
            case DataType::int16:
                return use(std::int16_t{});
            case DataType::uint16:
                return use(std::uint16_t{});
            case DataType::int32:
                return use(std::int32_t{});
            default:
                return use(float{});
        }
    }

    static CellFormat float64() { return {DataType::float64}; }

    /// Bytes for codes such as seen and hidden, with 255 as nodata.
    static CellFormat codes() { return {DataType::uint8, 255}; }
};

}  // namespace terracast::io
