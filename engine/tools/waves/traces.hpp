// What the receivers of all shots have recorded, and the outputs that show it.
#pragma once

#include "engine/io/report/plot.hpp"
#include "engine/tools/waves/timetable.hpp"

namespace terracast::waves {

/// In the order of WaveField.
inline constexpr std::array<const char*, 8> field_names{"vx",  "vz",  "pressure",   "sxx",
                                                        "szz", "sxz", "divergence", "curl"};

class Traces {
public:
    /// All three must outlive this object.
    Traces(const ElasticWavesOptions& options, const Acquisition& acquisition,
           const Timetable& timetable)
        : options_(&options),
          acquisition_(&acquisition),
          timetable_(&timetable),
          peaks_(acquisition.receivers().size()) {}

    /// Refuses traces that their file cannot hold. Returns the RAM that they and their outputs
    /// take.
    std::size_t check_size(const Warn& warn) const;

    /// Takes the shots in order. `samples` has the rows of Records::traces.
    void add(std::span<const float> samples, std::span<const kernels::waves::Peak> peaks);

    /// Warns of receivers that the waves have not passed.
    void warn_if_cut_short(const Warn& warn) const;

    /// Returns a table, or the bytes of a SEG-Y file.
    Result result(double metres_per_unit) const;
    Plot plot() const;

    /// `incident` is the peak velocity of a plane wave, or 0.
    Features peaks(const Section& section, double incident) const;

private:
    bool is_segy() const;
    std::size_t per_shot() const {
        return acquisition_->receivers().size() * options_->record.size();
    }
    std::vector<float> trace(std::size_t shot, std::size_t receiver, std::size_t field) const;
    Table table() const;
    std::string segy(double metres_per_unit) const;

    const ElasticWavesOptions* options_;
    const Acquisition* acquisition_;
    const Timetable* timetable_;
    std::vector<std::vector<float>> shots_;
    std::vector<kernels::waves::Peak> peaks_;
};

}  // namespace terracast::waves
