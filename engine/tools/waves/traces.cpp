#include "engine/tools/waves/traces.hpp"

#include <set>

#include "engine/io/files/paths.hpp"
#include "engine/io/table/segy.hpp"
#include "engine/text.hpp"

namespace terracast::waves {

namespace {

using kernels::waves::Peak;

const char* name_of(WaveField field) { return field_names.at(static_cast<std::size_t>(field)); }

io::SegyTrace::Sensor sensor_for(WaveField field) {
    using Sensor = io::SegyTrace::Sensor;
    if (field == WaveField::vx) return Sensor::in_line;
    if (field == WaveField::vz) return Sensor::vertical;
    return field == WaveField::pressure ? Sensor::pressure : Sensor::any;
}

/// Draws a trace around `level`, with its peak at `height`. A long one keeps the extremes of each
/// pixel's samples.
Curve wiggle_of(const std::vector<float>& samples, double interval, double level, double height) {
    const auto [lowest, highest] = std::ranges::minmax(samples);
    const double scale = std::max(highest, -lowest) > 0 ? height / std::max(highest, -lowest) : 0;
    Curve curve{"", "#1d2b53"};
    const auto add = [&](auto sample) {
        curve.points.push_back(
            {interval * static_cast<double>(sample - samples.begin()), level + scale * *sample});
    };
    const std::ptrdiff_t group = divide_up(static_cast<int>(samples.size()), 700);
    for (auto first = samples.begin(); first != samples.end();) {
        const auto end = first + std::min(group, samples.end() - first);
        const auto [least, most] = std::minmax_element(std::exchange(first, end), end);
        add(std::min(least, most));
        if (least != most) add(std::max(least, most));
    }
    return curve;
}

}  // namespace

bool Traces::is_segy() const {
    const std::string extension = io::extension_of(options_->traces.path);
    return extension == "sgy" || extension == "segy";
}

std::size_t Traces::check_size(const Warn& warn) const {
    if (!options_->traces && !options_->plot) return 0;
    const std::size_t columns = per_shot() * acquisition_->shot_count();
    const std::string extension = io::extension_of(io::file_of_layer(options_->traces.path));
    if (const std::size_t most = extension == "csv" ? 100'000 : 1990;
        !options_->traces.path.empty() && !is_segy() && columns > most) {
        throw InputError(
            "`traces` would have {} columns, and the limit for a .{} file is {}. Write a .sgy "
            "file.",
            columns, extension, most);
    }
    io::check_row_count(options_->traces.path, timetable_->samples);
    if (is_segy()) io::warn_of_segy_limits(timetable_->sample_interval, timetable_->samples, warn);
    return timetable_->samples *
           (3 * sizeof(float) * columns + io::bytes_per_row(options_->traces, columns));
}

void Traces::add(std::span<const float> samples, std::span<const Peak> peaks) {
    shots_.emplace_back(samples.begin(), samples.end());
    std::ranges::transform(peaks_, peaks, peaks_.begin(), [](const Peak& old, const Peak& next) {
        return Peak{std::max(old.speed, next.speed), std::max(old.vx, next.vx),
                    std::max(old.vz, next.vz), next.speed > old.speed ? next.time : old.time};
    });
}

void Traces::warn_if_cut_short(const Warn& warn) const {
    const auto count = std::ranges::count_if(peaks_, [&](const Peak& peak) {
        return peak.speed == 0 || peak.time > 0.98 * timetable_->duration;
    });
    if (count == 0) return;
    warn(
        fmt::format("At {} of the {} receivers, the waves have not come or are still growing at "
                    "the end. Raise `duration`, unless a void lies between them and the sources.",
                    count, peaks_.size()));
}

std::vector<float> Traces::trace(std::size_t shot, std::size_t receiver, std::size_t field) const {
    std::vector<float> samples(timetable_->samples);
    for (std::size_t index = receiver * options_->record.size() + field; float& sample : samples) {
        sample = shots_[shot][std::exchange(index, index + per_shot())];
    }
    return samples;
}

Table Traces::table() const {
    const std::vector<Site>& receivers = acquisition_->receivers();
    std::set<std::string> distinct;
    for (const Site& site : receivers) distinct.insert(lower_case(site.station.name));
    std::vector<double> times(timetable_->samples);
    for (double index = 0; double& time : times) time = timetable_->sample_interval * index++;
    Table table{{"time", times}};
    for (std::size_t shot = 0; shot < shots_.size(); ++shot) {
        const std::string ending =
            options_->shots == Shots::each ? fmt::format("_shot{}", shot + 1) : "";
        for (std::size_t receiver = 0; receiver < receivers.size(); ++receiver) {
            const std::string name = distinct.size() == receivers.size()
                                         ? receivers[receiver].station.name
                                         : std::to_string(receiver + 1);
            for (std::size_t field = 0; field < options_->record.size(); ++field) {
                table.push_back(
                    {fmt::format("{}_{}{}", name_of(options_->record[field]), name, ending),
                     trace(shot, receiver, field)});
            }
        }
    }
    return table;
}

std::string Traces::segy(double metres_per_unit) const {
    const auto in_metres = [&](const Site& site) {
        return Coordinates{site.station.x * metres_per_unit, site.station.z * metres_per_unit};
    };
    const std::vector<Site>& sources = acquisition_->sources();
    std::vector<io::SegyTrace> traces;
    for (std::size_t shot = 0; shot < shots_.size(); ++shot) {
        // An array stands for its middle element.
        const Coordinates source =
            sources.empty()
                ? Coordinates{}
                : in_metres(sources[options_->shots == Shots::each ? shot : sources.size() / 2]);
        for (std::size_t receiver = 0; const Site& site : acquisition_->receivers()) {
            for (std::size_t field = 0; field < options_->record.size(); ++field) {
                traces.push_back({static_cast<int>(shot + 1), sensor_for(options_->record[field]),
                                  source, in_metres(site), trace(shot, receiver, field)});
            }
            ++receiver;
        }
    }
    std::string fields;
    for (const WaveField field : options_->record) fields += fmt::format(" {}", name_of(field));
    return io::as_segy(
        traces, timetable_->sample_interval,
        {"Elastic waves in a section, simulated by Terracast",
         "Traces go shot by shot, receiver by receiver, and then field by field",
         "Fields:" + fields,
         "Units: m/s, Pa and 1/s. Z points up. X is the distance along the section"});
}

Result Traces::result(double metres_per_unit) const {
    if (is_segy()) return {options_->traces, segy(metres_per_unit)};
    return {options_->traces, options_->traces ? table() : Table()};
}

Plot Traces::plot() const {
    if (!options_->plot) return {};
    const auto [unit, seconds] = unit_for(timetable_->duration);
    const double interval = timetable_->sample_interval / seconds;
    const Axis time = Axis::up_to(fmt::format("Time ({})", unit), timetable_->duration / seconds);
    const int count = static_cast<int>(acquisition_->receivers().size());
    const bool is_scan = shots_.size() > 1 && (acquisition_->sources_listen() || count == 1);
    const int rows = is_scan ? static_cast<int>(shots_.size()) : count;
    const int apart = divide_up(rows, 48);
    Plot plot;
    for (std::size_t field = 0; field < options_->record.size(); ++field) {
        const double tick = std::ceil(Axis::up_to("", rows).tick);
        Chart chart{
            fmt::format("{}, each trace scaled to its own peak", name_of(options_->record[field])),
            time,
            {is_scan ? "Shot" : "Receiver", 1.0 - apart, 1.0 * rows + apart, tick}};
        for (int row = 0; row < rows; row += apart) {
            chart.curves.push_back(
                wiggle_of(trace(is_scan ? row : 0, std::min(row, count - 1), field), interval,
                          row + 1, 0.9 * apart));
        }
        plot.charts.push_back(std::move(chart));
    }
    return plot;
}

Features Traces::peaks(const Section& section, double incident) const {
    const std::vector<Station> stations = values_of(acquisition_->receivers(), &Site::station);
    Table table{{"name", values_of(stations, &Station::name)},
                {"distance", values_of(stations, &Station::x)},
                {"height", values_of(stations, &Station::z)},
                {"peak", values_of(peaks_, &Peak::speed)},
                {"peak_vx", values_of(peaks_, &Peak::vx)},
                {"peak_vz", values_of(peaks_, &Peak::vz)},
                {"peak_time", values_of(peaks_, &Peak::time)}};
    // A level free surface doubles a plane wave.
    if (incident > 0) {
        table.push_back({"amplification", values_of(peaks_, [&](const Peak& peak) {
                             return static_cast<float>(peak.speed / (2 * incident));
                         })});
    }
    return {table,
            values_of(stations,
                      [&](const Station& each) {
                          return io::Shape::point(section.line ? section.line->place_at(each.x)
                                                               : Coordinates{each.x, each.z});
                      }),
            (section.line ? section.line->map() : section.grid).crs.wkt(), Geometry::point};
}

}  // namespace terracast::waves
