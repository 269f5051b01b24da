// Finds and reads the irradiance columns of a weather table.
#pragma once

#include "engine/io/table/number_columns.hpp"
#include "engine/tools/solar/weather/weather_services.hpp"

namespace terracast::solar {

class LightColumns {
public:
    /// Whether a row names the global light, or the diffuse and the direct light.
    static bool are_in(const io::Row& header);

    /// Finds the columns. Throws if a unit is neither W/m2 nor an energy per row's interval.
    LightColumns(const io::InputTable& table, const WeatherPreamble& preamble);

    /// Whether the values are for the rows' instants, as in Open-Meteo's
    /// shortwave_radiation_instant.
    bool hold_instants() const { return instants_; }

    /// Returns a row's irradiances, with `start` and `end` unset. `interval` is the
    /// row's length in seconds.
    Reading reading_in(const io::Row& row, double interval) const;

private:
    struct Light {
        std::size_t column = 0;
        std::optional<double> joules;  ///< Joules in one unit of the column, if it holds energy.
    };

    std::optional<Light> find(const char* names, const WeatherPreamble& preamble);
    double value_in(const io::Row& row, const std::optional<Light>& light, double interval) const;

    const io::InputTable& input_table_;
    bool instants_;
    std::vector<std::size_t> columns_;
    std::optional<Light> global_;
    std::optional<Light> diffuse_;
    std::optional<Light> direct_;
    std::optional<Light> direct_normal_;
    io::NumberColumns numbers_;
};

}  // namespace terracast::solar
