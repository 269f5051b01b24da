#include "tests/support/risk_runs.hpp"

namespace terracast::test {

using namespace kernels;

Pilot& Pilot::fly(double chord, double turn) {
    legs_.push_back({at_, at_ + turned({chord, 0}, heading_ + turn / 2), turn});
    at_ = legs_.back().to;
    heading_ += turn;
    return *this;
}

Pilot& Pilot::arc(double radius, double turn, int pieces) {
    if (pieces == 0) return fly(2 * radius * std::sin(std::abs(turn) / 2), turn);
    for (int piece = 0; piece < pieces; ++piece) {
        arc(radius, turn / pieces);
        legs_.back().turn = 0;
    }
    return *this;
}

std::vector<Density> every_form_on(const Path& path) {
    const auto weibull = [](double beta, double eta) { return Along{{}, beta, eta}; };
    const auto gauss = [](double weight, double sigma, double growth) {
        return Across{Across::Form::gauss, weight, sigma, growth};
    };
    const auto laplace = [](double weight, double a, double growth, double b) {
        return Across{Across::Form::laplace, weight, a, growth, b};
    };
    const auto box = [](double weight) { return Across{Across::Form::box, weight, 100}; };
    return {
        {path, weibull(1.1, 2500), {gauss(1, 15, 0.03)}},
        {path, weibull(0.9, 3000), {gauss(1, 10, 0.01)}},
        {path, weibull(1, 700), {box(0.6), laplace(0.4, 40, 0.15, 1)}},
        {path, weibull(0.9, 1200), {box(0.5), laplace(0.5, 40, 0.15, 1)}},
        {path, weibull(1.1, 2500), {laplace(1, 120, 0.2, 1)}},
        {path, weibull(1.1, 200), {gauss(0.7, 12, 0), laplace(0.3, 20, 0.15, 1.2)}},
        {path, weibull(0.9, 3000), {laplace(1, 50, 0.15, 1)}},
        {path, weibull(1, 130), {gauss(0.8, 8, 0), laplace(0.2, 12, 0.12, 1.2)}},
        {path, {Along::Form::lognormal, 0.7, std::exp(6.5)}, {box(0.8), laplace(0.2, 30, 0.05, 1)}},
        {path, {Along::Form::gamma, 2.5, 400}, {gauss(1, 30, 0.02)}},
    };
}

Grid<double> RiskCase::individual(Device device, std::vector<double>* shares) const {
    Grid<double> risk(cells.cols, cells.rows);
    Progress progress;
    const std::vector<double> found =
        individual_risk(job(), crashes, risk.view(), device, progress);
    if (shares != nullptr) *shares = found;
    return risk;
}

SocietalRisk RiskCase::societal(const SocietalJob& society, Device device) const {
    Progress progress;
    return societal_risk(job(), crashes, society, device, progress);
}

double worst_difference(std::span<const double> ours, std::span<const double> theirs) {
    double worst = 0;
    for (std::size_t index = 0; index < ours.size(); ++index) {
        if (std::isnan(ours[index] + theirs[index])) return HUGE_VAL;
        const double larger = std::max(ours[index], theirs[index]);
        if (larger > 1e-15) worst = std::max(worst, std::abs(ours[index] - theirs[index]) / larger);
    }
    return worst;
}

}  // namespace terracast::test
