#include "engine/io/table/segy.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace terracast::io {

namespace {

constexpr std::size_t text_lines = 40;
constexpr std::size_t file_header_bytes = 3600;
constexpr std::size_t trace_header_bytes = 240;

/// Stores a number at the byte that the standard gives, which counts from 1.
template <class Stored>
void put(char* header, std::size_t byte, Stored value) {
    auto bytes = std::bit_cast<std::array<char, sizeof(Stored)>>(value);
    if constexpr (std::endian::native == std::endian::little) std::ranges::reverse(bytes);
    std::ranges::copy(bytes, header + byte - 1);
}

/// A number that does not fit is 0, which sends a reader to the extended field.
std::uint16_t in_16_bits(double value) {
    return value < 65'535.5 ? static_cast<std::uint16_t>(std::lround(value)) : 0;
}

/// The greatest power of ten, up to the standard's 10,000, by which all coordinates fit in 32 bits.
int divisor_for(std::span<const SegyTrace> traces) {
    double farthest = 0;
    for (const SegyTrace& each : traces) {
        farthest = std::max({farthest, std::abs(each.source.x), std::abs(each.source.y),
                             std::abs(each.receiver.x), std::abs(each.receiver.y)});
    }
    int divisor = 10'000;
    while (divisor > 1 && farthest * divisor > 2e9) divisor /= 10;
    return divisor;
}

}  // namespace

void warn_of_segy_limits(double interval, int samples, const Warn& warn) {
    if (std::abs(in_16_bits(interval * 1e6) - interval * 1e6) > 1e-6 * interval * 1e6) {
        warn(
            fmt::format("The sample interval of {:.6g} µs is exact only in the extended field of "
                        "SEG-Y revision 2. A program that does not read that takes it as {} µs.",
                        interval * 1e6, in_16_bits(interval * 1e6)));
    }
    if (in_16_bits(samples) == 0) {
        warn(
            fmt::format("Traces of {} samples need a program that reads SEG-Y revision 2. A longer "
                        "`sample_interval` gives fewer.",
                        samples));
    }
}

std::string as_segy(std::span<const SegyTrace> traces, double interval,
                    std::vector<std::string> notes) {
    const std::size_t samples = traces.front().samples.size();
    const std::size_t trace_bytes = trace_header_bytes + sizeof(float) * samples;
    notes.push_back(fmt::format("Sample interval: {:.9g} microseconds", interval * 1e6));
    notes.resize(text_lines - 2);
    notes.insert(notes.end(), {"SEG-Y_REV2.0", "END TEXTUAL HEADER"});
    std::string bytes;
    for (int line = 0; const std::string& note : notes) {
        bytes += fmt::format("C{:2} {:<76.76}", ++line, note);
    }
    bytes.resize(file_header_bytes + trace_bytes * traces.size());

    char* header = bytes.data();
    const auto per_shot = static_cast<std::int32_t>(
        std::ranges::count(traces, traces.front().shot, &SegyTrace::shot));
    const std::uint16_t microseconds = in_16_bits(interval * 1e6);
    const std::uint16_t count = in_16_bits(static_cast<double>(samples));
    put(header, 3213, in_16_bits(per_shot));
    put(header, 3217, microseconds);
    put(header, 3221, count);
    put<std::int16_t>(header, 3225, 5);  // IEEE floats
    put<std::int16_t>(header, 3229, 1);  // As recorded
    put<std::int16_t>(header, 3255, 1);  // Metres
    put(header, 3261, per_shot);
    put(header, 3269, static_cast<std::int32_t>(samples));
    put(header, 3273, interval * 1e6);
    put<std::int32_t>(header, 3297, 0x01020304);  // Shows the byte order
    put<std::int8_t>(header, 3501, 2);            // The revision
    put<std::int16_t>(header, 3503, 1);           // All traces are equally long
    put<std::uint64_t>(header, 3513, traces.size());
    put<std::uint64_t>(header, 3521, file_header_bytes);

    const int divisor = divisor_for(traces);
    const auto scaled = [&](double metres) {
        return static_cast<std::int32_t>(std::lround(metres * divisor));
    };
    header += file_header_bytes;
    for (std::int32_t index = 0; const SegyTrace& trace : traces) {
        put(header, 1, index + 1);
        put(header, 5, index + 1);
        put<std::int32_t>(header, 9, trace.shot);
        put(header, 13, index++ % per_shot + 1);
        put(header, 29, static_cast<std::int16_t>(trace.sensor));
        put(header, 37, static_cast<std::int32_t>(std::lround(trace.receiver.x - trace.source.x)));
        put(header, 41, scaled(trace.receiver.y));
        put(header, 45, scaled(trace.source.y));
        put(header, 69, static_cast<std::int16_t>(-divisor));  // For elevations, and for distances
        put(header, 71, static_cast<std::int16_t>(-divisor));
        put(header, 73, scaled(trace.source.x));
        put(header, 81, scaled(trace.receiver.x));
        put<std::int16_t>(header, 89, 1);  // Coordinates are lengths
        put(header, 115, count);
        put(header, 117, microseconds);
        for (std::size_t sample = 0; sample < samples; ++sample) {
            put(header, trace_header_bytes + 1 + sizeof(float) * sample, trace.samples[sample]);
        }
        header += trace_bytes;
    }
    return bytes;
}

}  // namespace terracast::io
