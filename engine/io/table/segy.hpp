// Traces as a SEG-Y file of revision 2, with big-endian IEEE floats.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/errors.hpp"
#include "engine/geodesy/coordinates.hpp"

namespace terracast::io {

struct SegyTrace {
    /// The standard's trace identification codes.
    enum class Sensor : std::uint8_t { any = 1, pressure = 11, vertical = 12, in_line = 14 };

    int shot = 1;
    Sensor sensor = Sensor::any;
    Coordinates source;  ///< A distance and an elevation, in metres
    Coordinates receiver;
    std::vector<float> samples;
};

/// Warns if the file will need the extended fields, which older programs do not read.
void warn_of_segy_limits(double interval, int samples, const Warn& warn);

/// Returns the file's bytes. The traces must be equally long, and `notes` lines of plain ASCII.
std::string as_segy(std::span<const SegyTrace> traces, double interval,
                    std::vector<std::string> notes);

}  // namespace terracast::io
