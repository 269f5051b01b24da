#include "kernels/waves/shots.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_group.h>

#include <cmath>
#include <map>
#include <numbers>

#include "kernels/core/parallel.hpp"
#include "kernels/stencil/leapfrog/leapfrog.hpp"

namespace terracast::kernels::waves {

namespace {

/// What a batch's emitters add to their nodes in each step.
class Forcing {
public:
    Forcing(std::span<const Shot> shots, const Wavelet& wavelet, double dt)
        : wavelet_(&wavelet), dt_(dt) {
        for (const Shot& shot : shots) add(shot);
    }

    const std::vector<std::vector<leapfrog::Node>>& nodes() const { return nodes_; }

    /// The unit of a shot's fields, in m/s. It keeps them near 1, whatever the amplitude.
    double scale_of(int shot) const { return scales_[shot]; }

    /// Returns none if the steps lie after every wavelet.
    std::vector<float> amounts_for(Span steps) const {
        if (by_delay_.empty() ||
            steps.first * dt_ > by_delay_.rbegin()->first.first + wavelet_->end) {
            return {};
        }
        std::vector<float> amounts(count_ * steps.size());
        for (int step = steps.first; step < steps.end; ++step) {
            float* const own = &amounts[count_ * (step - steps.first)];
            for (const auto& [when, terms] : by_delay_) {
                const double signal = wavelet_->at((step + 0.5 * when.second) * dt_ - when.first);
                if (signal == 0) continue;
                for (const auto [node, weight] : terms) {
                    own[node] += static_cast<float>(weight * signal);
                }
            }
        }
        return amounts;
    }

private:
    void add(const Shot& shot) {
        double& scale = scales_.emplace_back(0);
        for (const Emitter& emitter : shot) {
            for (const Weight& each : emitter.weights) {
                scale = std::max(scale, std::abs(each.value) * wavelet_->peak);
            }
        }
        std::vector<leapfrog::Node>& nodes = nodes_.emplace_back();
        std::map<std::array<int, 3>, std::size_t> indices;
        for (const Emitter& emitter : shot) {
            for (const auto& [node, value] : emitter.weights) {
                const auto [found, is_new] = indices.try_emplace(
                    {node.plane, node.cell.row, node.cell.col}, count_ + nodes.size());
                if (is_new) nodes.push_back(node);
                by_delay_[{emitter.delay, node.stage}].emplace_back(found->second, value / scale);
            }
        }
        count_ += nodes.size();
    }

    const Wavelet* wavelet_;
    double dt_;
    std::size_t count_ = 0;
    std::vector<std::vector<leapfrog::Node>> nodes_;
    std::vector<double> scales_;
    /// By delay and stage, the weights on the nodes of all shots
    std::map<std::pair<double, int>, std::vector<std::pair<std::size_t, double>>> by_delay_;
};

class Batch {
public:
    Batch(const Scheme& scheme, const Survey& survey, std::span<const Shot> shots, Device device)
        : scheme_(&scheme),
          survey_(&survey),
          forcing_(shots, survey.wavelet, scheme.timing.dt),
          recorder_(survey.recording, scheme.timing.dt, survey.steps),
          layers_{Mirror<const float>(device, std::span(scheme.layers[0])),
                  Mirror<const float>(device, std::span(scheme.layers[1]))},
          fields_(scheme.ground, {survey.planes(scheme.speeds.has_losses),
                                  scheme.speeds.fastest * scheme.timing.dt / scheme.cell_size,
                                  device, forcing_.nodes(), recorder_.probes()}),
          outcomes_(shots.size()) {
        for (const int axis : {0, 1}) {
            const GridView<const float> tables = layers_.at(axis).view();
            model_.layers.at(axis) = {tables.data, tables.cols / Elastic::Layers::tables};
        }
        model_.relaxation = scheme.speeds.has_losses ? Elastic::usual_planes : 0;
        model_.beam =
            survey.wants_beam ? Elastic::usual_planes + (scheme.speeds.has_losses ? 3 : 0) : 0;
        model_.half_relaxed =
            static_cast<float>(std::numbers::pi * scheme.timing.frequency * scheme.timing.dt);
        for (Outcome& outcome : outcomes_) outcome.records = recorder_.blank();
    }

    std::vector<Outcome> run(const Frames& frames, Progress& progress) {
        for (int frame = 0; const int step : frames.steps) {
            advance_to(step, progress);
            frames.take(frame++, speeds());
        }
        advance_to(survey_->steps, progress);
        model_.keeps_maps = false;
        advance_to(survey_->recording.steps(), progress);
        read(Elastic::peak, &Outcome::peak_speed,
             [](double squared, double scale) { return scale * std::sqrt(squared); });
        if (survey_->wants_beam) {
            const double unit = scheme_->speeds.greatest_impedance * scheme_->timing.dt;
            read(model_.beam, &Outcome::beam,
                 [&](double sum, double scale) { return sum * scale * scale * unit; });
        }
        if (survey_->arrival_threshold > 0) find_arrivals(progress);
        return std::move(outcomes_);
    }

private:
    /// The samples of one launch are filtered while the next runs.
    void advance_to(int end, Progress& progress) {
        tbb::task_group recording;
        while (fields_.step() < end) {
            const Span steps{fields_.step(), std::min(end, fields_.step() + fields_.most_steps())};
            std::vector<float> samples =
                fields_.advance(model_, steps.size(), forcing_.amounts_for(steps), progress);
            recording.wait();
            if (fields_.has_fault()) throw Unstable(steps.end * scheme_->timing.dt);
            progress.advance(steps.size() * std::ssize(outcomes_));
            if (samples.empty() || model_.arrival != 0) continue;
            recording.run([this, steps, taken = std::move(samples)] { record(steps, taken); });
        }
        recording.wait();
    }

    void record(Span steps, std::span<const float> samples) {
        const std::size_t probes = recorder_.probes().size();
        const auto shots = static_cast<int>(outcomes_.size());
        tbb::parallel_for(0, shots, [&](int shot) {
            for (int step = steps.first; step < steps.end; ++step) {
                recorder_.add(
                    step, samples.subspan(probes * ((step - steps.first) * shots + shot), probes),
                    forcing_.scale_of(shot), outcomes_[shot].records);
            }
        });
    }

    void find_arrivals(Progress& progress) {
        model_.keeps_maps = true;
        model_.beam = 0;
        model_.arrival = survey_->planes(scheme_->speeds.has_losses) - 1;
        model_.threshold = static_cast<float>(survey_->arrival_threshold);
        fields_.restart(Elastic::peak);
        advance_to(survey_->steps, progress);
        read(model_.arrival, &Outcome::arrival, [&](double steps, double /*scale*/) {
            return steps > 0 ? (steps - 0.5) * scheme_->timing.dt : nodata;
        });
    }

    template <class Convert>
    void read(int plane, Grid<float> Outcome::* map, Convert convert) {
        for (int shot = 0; Outcome& outcome : outcomes_) {
            const double scale = forcing_.scale_of(shot);
            const std::span<float> cells =
                (outcome.*map = fields_.read(shot++, plane, scheme_->layout.medium)).view().cells();
            parallel::for_each_index(cells.size(), [&](std::size_t index) {
                cells[index] = static_cast<float>(convert(cells[index], scale));
            });
        }
    }

    Grid<float> speeds() const {
        const Window inside = scheme_->layout.medium;
        Grid<float> found(inside.cols, inside.rows);
        const double scale = forcing_.scale_of(0) / 2;
        const Tiling strips{inside, inside.cols, 256};
        for (int index = 0; index < strips.size(); ++index) {
            const Window faces = strips[index].grown(1);
            const Grid<float> x = fields_.read(0, Elastic::vx, faces);
            const Grid<float> y = fields_.read(0, Elastic::vy, faces);
            for_each_cell(GridView<float>{found.view().row(strips[index].row - inside.row),
                                          inside.cols, strips[index].rows},
                          faces.local(strips[index]), [&](Cell cell, float& speed) {
                              const double u = x[cell] + x[{cell.col - 1, cell.row}];
                              const double v = y[cell] + y[{cell.col, cell.row - 1}];
                              speed = static_cast<float>(scale * std::sqrt(u * u + v * v));
                          });
        }
        return found;
    }

    const Scheme* scheme_;
    const Survey* survey_;
    Forcing forcing_;
    Recorder recorder_;
    std::array<Mirror<const float>, 2> layers_;
    leapfrog::Leapfrog fields_;
    Elastic model_;
    std::vector<Outcome> outcomes_;
};

}  // namespace

std::vector<Outcome> fire(const Scheme& scheme, const Survey& survey, std::span<const Shot> shots,
                          const Frames& frames, Device device, Progress& progress) {
    return Batch(scheme, survey, shots, device).run(frames, progress);
}

int shots_at_once(const Scheme& scheme, Device device) {
    constexpr std::int64_t cells_in_cache = 1'000'000;
    return device.gpu ? static_cast<int>(std::clamp<std::int64_t>(
                            cells_in_cache / scheme.layout.all.size(), 1, 64))
                      : 1;
}

}  // namespace terracast::kernels::waves
