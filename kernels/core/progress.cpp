#include "kernels/core/progress.hpp"

#include <algorithm>

namespace terracast {

void Progress::enter_stage(double from, double to) {
    from_ = from;
    to_ = to;
    next_report_ = {};
    expect(1);
}

void Progress::expect(std::int64_t units) {
    expected_ = std::max<std::int64_t>(units, 1);
    is_open_ended_ = false;
    done_ = 0;
    poll();
}

void Progress::expect_about(std::int64_t units) {
    expect(units);
    is_open_ended_ = true;
}

void Progress::advance(std::int64_t units) {
    done_ += units;
    if (report_ && std::this_thread::get_id() == reporter_ && Clock::now() >= next_report_) {
        report();
    }
    if (cancelled_) throw Cancelled();
}

void Progress::report() {
    const std::int64_t done = done_;
    const double share =
        static_cast<double>(done) / static_cast<double>(expected_ + (is_open_ended_ ? done : 0));
    if (!report_(from_ + (to_ - from_) * std::min(share, 1.0))) cancelled_ = true;
    next_report_ = Clock::now() + interval_;
}

}  // namespace terracast
