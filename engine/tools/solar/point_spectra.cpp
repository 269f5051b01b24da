#include "engine/tools/solar/point_spectra.hpp"

#include <tbb/parallel_for.h>

#include <cmath>
#include <numbers>

#include "engine/tools/solar/atmosphere/clear_sky.hpp"

namespace terracast::solar {

Spectrum spectrum_of(const AirColumn& air, const Exposure& at) {
    const Spectrl2 model(air);
    const double cosine = std::max(at.zenith_cosine, 0.0);
    const Spectrl2::Path path = model.path_at(cosine);
    Spectrum spectrum;
    for (std::size_t band = 0; band < band_count; ++band) {
        const BandLight clear = cosine > 0 ? model.light(band, path) : BandLight{};
        const double beam = at.brightness * clear.direct_normal;
        const double sky = at.brightness * cosine * clear.diffuse_over_cosine(at.albedo);
        const double direct = beam * at.incidence;
        const double diffuse = sky * (clear.beam_share * at.incidence /
                                          std::max<double>(cosine, kernels::least_zenith_cosine) +
                                      (1 - clear.beam_share) * at.sky_view);
        const double reflected = at.albedo * (beam * cosine + sky) * (1 - at.sky_view);
        spectrum[band] = {
            .wavelength = spectral_bands()[band].wavelength,
            .global = direct + diffuse + reflected,
            .direct = direct,
            .diffuse = diffuse,
            .reflected = reflected,
            .direct_normal = beam,
            .diffuse_horizontal = sky,
            .extraterrestrial = at.brightness * spectral_bands()[band].extraterrestrial};
    }
    return spectrum;
}

double broadband(const Spectrum& spectrum, double SpectralLight::* part) {
    const auto weights = Wavelengths{}.weights();
    double sum = 0;
    for (std::size_t band = 0; band < band_count; ++band) {
        sum += weights[band] * (spectrum[band].*part);
    }
    return sum;
}

namespace {

std::vector<Spectrum> spectra_of(const TilePoints& points, Window targets,
                                 const AuxiliaryTile& auxiliary_tile, const SpectrumScene& scene,
                                 Device device, Progress& progress) {
    const SunlightOptions& options = scene.options;
    const int count = points.setup.results().cols;
    const auto at_points = [&](GridView<const float> over_targets, double otherwise) {
        Grid<float> row(count, 1, static_cast<float>(otherwise));
        for (int index = 0; over_targets && index < count; ++index) {
            row[{index, 0}] = over_targets[targets.local(points.cells[index])];
        }
        return row;
    };
    const Grid<float> undulation = at_points(auxiliary_tile.undulation.view(), 0);
    const Grid<float> albedo = at_points(auxiliary_tile.albedos.view(), options.albedo);
    const auto [lowest, highest] = scene.auxiliary.altitudes();
    const AirTable air(options, lowest, highest);

    Grid<float> sky_view(count, 1);
    Grid<float> lit(count, 1);
    Grid<float> elevation(count, 1);
    Grid<float> incidence(count, 1);
    Grid<float> height(count, 1);
    progress.expect(std::int64_t{count} * (options.directions + 1));
    kernels::RayCaster caster(points.setup, device, progress);
    kernels::sky_view(caster, {.directions = options.directions, .receiver = scene.receiver},
                      sky_view.view(), {});
    kernels::shadow(caster,
                    {.sun = scene.sun.for_kernels(),
                     .air = air.air(undulation.view()),
                     .receiver = scene.receiver},
                    {.lit = lit.view(),
                     .elevation = elevation.view(),
                     .incidence = incidence.view(),
                     .air_height = height.view()});

    std::vector<Spectrum> spectra(count);
    tbb::parallel_for(0, count, [&](int index) {
        const Cell point{index, 0};
        spectra[index] =
            spectrum_of(column_above(options, height[point]),
                        {.zenith_cosine = std::sin(elevation[point] * std::numbers::pi / 180),
                         .incidence = lit[point] * std::max(incidence[point], 0.0F),
                         .sky_view = sky_view[point],
                         .albedo = albedo[point],
                         .brightness = scene.sun.brightness()});
        progress.poll();
    });
    return spectra;
}

constexpr auto components = std::to_array<std::pair<const char*, double SpectralLight::*>>({
    {"wavelength", &SpectralLight::wavelength},
    {"global", &SpectralLight::global},
    {"direct", &SpectralLight::direct},
    {"diffuse", &SpectralLight::diffuse},
    {"reflected", &SpectralLight::reflected},
    {"direct_normal", &SpectralLight::direct_normal},
    {"diffuse_horizontal", &SpectralLight::diffuse_horizontal},
    {"extraterrestrial", &SpectralLight::extraterrestrial},
});

PartialResult partial_result_of(const std::vector<int>& points,
                                const std::vector<Spectrum>& spectra) {
    PartialResult partial;
    partial.add("points", points);
    for (const auto& [name, member] : components) {
        std::vector<double> values;
        values.reserve(spectra.size() * band_count);
        for (const Spectrum& spectrum : spectra) {
            std::ranges::transform(spectrum, std::back_inserter(values), member);
        }
        partial.add(name, std::move(values));
    }
    return partial;
}

}  // namespace

std::vector<Spectrum> spectra_at(const io::PlacedPoints& points, const SpectrumScene& scene) {
    const auto read = [&](Window tile, Progress& reading) -> PartStep {
        if (points.indices_in(tile).empty()) return [](auto&&...) {};
        const auto part = scene.terrain.part(tile, reading);
        return [&, part, auxiliary_tile = scene.auxiliary.over(*part, reading)](
                   Device device, Progress& progress, const TileSink& sink) {
            const TilePoints some(*part, points);
            sink.add_partial(partial_result_of(
                some.indices,
                spectra_of(some, part->targets, *auxiliary_tile, scene, device, progress)));
        };
    };
    std::vector<Spectrum> spectra(points.all().size());
    scene.terrain.executor().compute_tiles(read, [&](const PartialResult& partial) {
        const std::span<const int> indices = partial.indices("points", spectra.size());
        for (const auto& [name, member] : components) {
            auto next = partial.list<double>(name, indices.size() * band_count).begin();
            for (const int index : indices) {
                for (SpectralLight& light : spectra[index]) light.*member = *next++;
            }
        }
    });
    return spectra;
}

}  // namespace terracast::solar
