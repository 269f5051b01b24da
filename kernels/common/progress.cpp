#include "kernels/common/progress.hpp"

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
    done_ = 0;
    poll();
}

void Progress::advance(std::int64_t units) {
    done_ += units;
    if (report_ && std::this_thread::get_id() == reporter_ && Clock::now() >= next_report_) {
        report();
    }
    if (cancelled_) throw Cancelled();
}

void Progress::report() {
    const double share = static_cast<double>(done_) / static_cast<double>(expected_);
    if (!report_(from_ + (to_ - from_) * std::min(share, 1.0))) cancelled_ = true;
    next_report_ = Clock::now() + interval_;
}

}  // namespace terracast
