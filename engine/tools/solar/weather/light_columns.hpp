// Finds and reads the irradiance columns of a weather table.
#pragma once

#include "engine/io/table/number_columns.hpp"
#include "engine/tools/solar/weather/weather_services.hpp"

namespace terracast::solar {

class LightColumns {
public:
    /// Whether a header row has the global irradiance, or the diffuse and a direct one.
    static bool are_in(const io::Row& header);

    /// Finds the columns. Throws if a unit is neither W/m2 nor an energy per row's interval.
    LightColumns(const io::InputTable& table, const WeatherPreamble& preamble);

    /// Whether the values are for instants and not means over intervals, as in Open-Meteo's
    /// shortwave_radiation_instant.
    bool are_instantaneous() const { return instants_; }

    /// Returns a row's irradiances, with `start` and `end` unset. `interval` is the
    /// row's duration in seconds.
    Reading reading_in(const io::Row& row, double interval) const;

private:
    struct Light {
        std::size_t column = 0;        ///< Its index in the table.
        std::optional<double> joules;  ///< J/m2 in one unit of the column, if it holds energy.
    };

    /// Finds the column whose name matches the regular expression `names`, and adds it to
    /// `columns_`.
    std::optional<Light> find(const char* names, const WeatherPreamble& preamble);
    double value_in(const io::Row& row, const std::optional<Light>& light, double interval) const;

    const io::InputTable& input_table_;
    bool instants_;
    std::vector<std::size_t> columns_;  ///< Declared before the members whose initialisers use it.
    std::optional<Light> global_;
    std::optional<Light> diffuse_;
    std::optional<Light> direct_;  ///< On a horizontal plane.
    std::optional<Light> direct_normal_;
    io::NumberColumns numbers_;
};

}  // namespace terracast::solar
