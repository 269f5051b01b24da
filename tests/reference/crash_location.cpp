#include "tests/reference/crash_location.hpp"

#include <numbers>

namespace terracast::reference {

namespace {

using kernels::Across;
using kernels::Along;
using std::numbers::pi;

double gauss(double x, double sigma) {
    return std::exp(-x * x / (2 * sigma * sigma)) / (sigma * std::sqrt(2 * pi));
}

double along(const Along& law, double s) {
    const auto [form, shape, scale] = law;
    if (s <= 1e-6) return 0;
    if (form == Along::Form::lognormal) return gauss(std::log(s / scale), shape) / s;
    if (form == Along::Form::gamma) {
        return std::pow(s / scale, shape - 1) * std::exp(-s / scale) / (scale * std::tgamma(shape));
    }
    return shape / scale * std::pow(s / scale, shape - 1) * std::exp(-std::pow(s / scale, shape));
}

double across(const Across& law, double s, double t) {
    const double a = law.scale + law.growth * s;
    if (law.form == Across::Form::gauss) return gauss(t, a);
    if (law.form == Across::Form::box) return std::abs(t) < a / 2 ? 1 / a : 0;
    const double b = law.shape;
    return std::exp(-std::pow(std::abs(t / a), 1 / b)) / (2 * a * b * std::tgamma(b));
}

/// From 0 to 2 pi.
double anticlockwise(double angle) { return angle - 2 * pi * std::floor(angle / (2 * pi)); }

}  // namespace

CrashLocation::CrashLocation(kernels::Density density, double cell_size)
    : density_(std::move(density)), cell_size_(cell_size) {
    const auto* const path = std::get_if<kernels::Path>(&density_.frame);
    if (path == nullptr) return;
    double s = path->start;
    for (const kernels::Leg& leg : path->legs) {
        Part part{{leg.from.x, leg.from.y}, {leg.to.x, leg.to.y}};
        const Point chord = part.to - part.from;
        part.first_heading = chord / std::abs(chord) * std::polar(1.0, -leg.turn / 2);
        part.last_heading = chord / std::abs(chord) * std::polar(1.0, leg.turn / 2);
        part.turn = leg.turn;
        part.start = s;
        part.length = std::abs(chord);
        if (leg.turn != 0) {
            part.centre = part.from + chord * Point(0.5, 0.5 / std::tan(leg.turn / 2));
            part.length = std::abs((part.from - part.centre) * leg.turn);
        }
        s += part.length;
        parts_.push_back(part);
    }
}

/// Calls use(s, t, factor).
template <class Use>
void CrashLocation::for_each_foot(Point place, Use use) const {
    const Point before = (place - parts_.front().from) * std::conj(parts_.front().first_heading);
    if (before.real() < 0) use(parts_.front().start + before.real(), before.imag(), 1.0);

    for (const Part& part : parts_) {
        if (part.turn == 0) {
            const Point local = (place - part.from) * std::conj(part.first_heading);
            if (local.real() >= 0 && local.real() < part.length) {
                use(part.start + local.real(), local.imag(), 1.0);
            }
        } else {
            const double radius = std::abs(part.from - part.centre);
            const double r = std::abs(place - part.centre);
            const double swept = std::arg((place - part.centre) / (part.from - part.centre));
            const double angle = anticlockwise(part.turn > 0 ? swept : -swept);
            if (angle < std::abs(part.turn)) {
                use(part.start + radius * angle, r - radius,
                    radius / std::max(r, 0.049 * cell_size_));
            }
        }

        const Point past = (place - part.to) * std::conj(part.last_heading);
        if (past.real() < 0) continue;
        if (&part == &parts_.back()) {
            use(part.start + part.length + past.real(), past.imag(), 1.0);
        } else if (((place - part.to) * std::conj((&part + 1)->first_heading)).real() < 0) {
            use(part.start + part.length, std::abs(past), 1.0);
        }
    }
}

double CrashLocation::about_pad(const kernels::Sector& sector, Point place) const {
    const Point offset = place - Point(sector.pad.x, sector.pad.y);
    const double r = std::abs(offset);
    if (const double core = cell_size_ / 4; r < core) {
        const double beyond =
            std::exp(-std::pow(core / density_.along.scale, density_.along.shape));
        return (1 - beyond) / (pi * core * core);
    }
    if (anticlockwise(std::arg(offset) - sector.from) >= sector.width) return 0;
    return along(density_.along, r) / (sector.width * r);
}

double CrashLocation::at(Point place) const {
    if (const auto* const sector = std::get_if<kernels::Sector>(&density_.frame)) {
        return about_pad(*sector, place);
    }
    double sum = 0;
    for_each_foot(place, [&](double s, double t, double factor) {
        if (s <= 0) return;
        double mix = 0;
        for (const Across& each : density_.across) mix += each.weight * across(each, s, t);
        sum += along(density_.along, s) * mix * factor;
    });
    return density_.factor * sum;
}

CrashLocation::Point CrashLocation::centre_of(Cell cell) const {
    return cell_size_ * Point(cell.col + 0.5, -(cell.row + 0.5));
}

double CrashLocation::sampled(Cell cell) const {
    const Point centre = centre_of(cell);
    bool is_near = false;
    int side = 10;
    if (const auto* const sector = std::get_if<kernels::Sector>(&density_.frame)) {
        const double distance = std::abs(centre - Point(sector->pad.x, sector->pad.y));
        is_near = distance < 3000;
        if (distance < 2.5 * cell_size_) side = 40;
    } else {
        const bool has_pole =
            density_.along.form != kernels::Along::Form::lognormal && density_.along.shape < 1;
        double widest = 0;
        for (const kernels::Across& across : density_.across) {
            if (across.form != kernels::Across::Form::box) widest = std::max(widest, across.scale);
        }
        for_each_foot(centre, [&](double s, double t, double) {
            is_near = is_near || (s > -cell_size_ && s < 10'000 && std::abs(t) < 1000) ||
                      (has_pole && std::abs(s) < cell_size_ && std::abs(t) < 10 * widest);
        });
    }
    if (!is_near) return at(centre);
    double sum = 0;
    for (int row = 0; row < side; ++row) {
        for (int col = 0; col < side; ++col) {
            sum += at(centre +
                      cell_size_ / side * Point(col - (side - 1) / 2.0, row - (side - 1) / 2.0));
        }
    }
    return sum / (side * side);
}

double CrashLocation::in_cell(Cell cell) const {
    const bool is_on_a_centre = std::ranges::any_of(parts_, [&](const Part& part) {
        const Point off = part.centre - centre_of(cell);
        return part.turn != 0 &&
               std::max(std::abs(off.real()), std::abs(off.imag())) < 0.499 * cell_size_;
    });
    if (!is_on_a_centre) return sampled(cell);
    double sum = 0;
    for (int row = -1; row <= 1; ++row) {
        for (int col = -1; col <= 1; ++col) {
            if (col != 0 || row != 0) sum += sampled({cell.col + col, cell.row + row});
        }
    }
    return sum / 8;
}

}  // namespace terracast::reference
