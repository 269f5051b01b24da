// The columns of a weather table that hold its light.
#pragma once

#include "engine/io/table/number_columns.hpp"
#include "engine/tools/solar/weather/weather_services.hpp"

namespace terracast::solar {

class LightColumns {
public:
    /// Whether a row names the global light, or the diffuse and the direct light.
    static bool are_in(const io::Row& header);

    /// Refuses a unit that is neither W/m2 nor an energy for each row's interval.
    LightColumns(const io::InputTable& table, const WeatherPreamble& preamble);

    /// Whether the values are for the rows' instants, as in Open-Meteo's
    /// shortwave_radiation_instant.
    bool hold_instants() const { return instants_; }

    /// With no times. `interval` is the row's seconds.
    Reading reading_in(const io::Row& row, double interval) const;

private:
    struct Light {
        std::size_t column = 0;
        std::optional<double> joules;  ///< In one unit, if that is an energy.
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
