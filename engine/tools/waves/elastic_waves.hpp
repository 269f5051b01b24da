// The elastic_waves tool. docs/elastic-waves.md shows it in use.
#pragma once

#include "engine/catalogue/common_options.hpp"
#include "engine/catalogue/tool.hpp"
#include "engine/io/vector/points.hpp"

namespace terracast {

enum class SectionUnit : std::uint8_t { metre, millimetre };
enum class SourceType : std::uint8_t { force, explosion, moment, plane_p, plane_s };
enum class WaveletShape : std::uint8_t { ricker, gaussian, gaussian_derivative, burst };
enum class WaveField : std::uint8_t { vx, vz, pressure, sxx, szz, sxz, divergence, curl };
enum class BodyWave : std::uint8_t { p, s };
enum class Shots : std::uint8_t { together, each };
enum class FreeEdge : std::uint8_t { top, bottom, left, right, all, none };

/// Places and lengths are in `length_unit`.
struct ElasticWavesOptions : RunOptions {
    RasterInput input;
    std::string materials;
    std::string shapes;
    std::optional<SectionUnit> length_unit;
    std::optional<double> cell_size;
    std::vector<FreeEdge> free_edges;

    std::optional<Point> source;
    PointsInput sources;
    SourceType source_type = SourceType::force;
    double direction = 180;
    std::vector<double> moment_tensor;
    double amplitude = 1;
    WaveletShape wavelet = WaveletShape::ricker;
    std::string wavelet_table;
    std::optional<double> frequency;
    double cycles = 3;

    std::optional<int> elements;
    double steer = 0;
    std::optional<Point> focus;
    BodyWave array_wave = BodyWave::p;
    Shots shots = Shots::together;

    PointsInput receivers;
    std::optional<double> spacing;
    std::vector<WaveField> record{WaveField::vx, WaveField::vz};
    std::optional<double> duration;
    std::optional<double> sample_interval;
    std::optional<double> snapshot_interval;
    double threshold = 0.02;

    RasterOutput output;
    Destination traces;
    Destination plot;
    RasterOutput snapshots;
    RasterOutput beam;
    RasterOutput arrival_time;
    Destination receiver_peaks;

    bool has_plane_wave() const { return source_type >= SourceType::plane_p; }
};

Declaration declare(ElasticWavesOptions& options);
TERRACAST_API Summary elastic_waves(ElasticWavesOptions options, const Feedback& feedback = {});

}  // namespace terracast
