#include "engine/catalogue/device_choice.hpp"

#include <atomic>
#include <regex>

#include "engine/text.hpp"

namespace terracast {

namespace {

// Rounded from whole runs on a Hopper card, with the context's start and end.
constexpr double context_seconds = 0.4;
constexpr double bus_bytes_per_second = 5e9;

/// Later runs in one process, as in QGIS, do not pay for the context again.
std::atomic<bool>& context_is_up() {
    static std::atomic<bool> up = false;
    return up;
}

bool card_pays(const Workload& work, int threads) {
    const double overhead = (context_is_up() ? 0.01 : context_seconds) +
                            static_cast<double>(work.kernel_bytes) / bus_bytes_per_second;
    return work.cpu_seconds / threads > overhead;
}

}  // namespace

DeviceChoice::DeviceChoice(const std::string& request) {
    const std::string name = lower_case(request);
    std::smatch card;
    if (std::regex_match(name, card, std::regex("cuda(?::([0-9]{1,4}))?"))) {
        device_.card = card[1].matched ? std::stoi(card[1]) : 0;
    } else if (name == "auto") {
        automatic_ = true;
    } else if (name != "cpu") {
        throw InputError("`device` must be auto, cpu, cuda or cuda:N, not '{:.80}'.", request);
    }
}

void DeviceChoice::prepare(const Workload& work, int threads) {
    if (automatic_ && card_pays(work, threads)) device_.card = 0;
    needed_bytes_ = work.kernel_bytes + work.more_on_card;
    if (device_.card) free_bytes_ = std::async(std::launch::async, start_card, *device_.card);
}

Device DeviceChoice::settle(const Warn& warn) {
    if (!device_.card) return device_;
    std::size_t free_bytes = 0;
    try {
        free_bytes = free_bytes_.get();
    } catch (const CudaError& error) {
        if (automatic_) return {};
        throw InputError("`device` is {}, but that GPU cannot be used: {}. Set it to cpu or auto.",
                         device_.name(), error.what());
    }
    context_is_up() = true;
    if (needed_bytes_ <= free_bytes) return device_;

    const std::string shortage =
        fmt::format("The job needs {} MB on {}, which has {} MB free", megabytes(needed_bytes_),
                    device_.name(), megabytes(free_bytes));
    if (!automatic_) throw InputError("{}. Set `device` to cpu or auto.", shortage);
    warn(shortage + ", so it runs on the CPU.");
    return {};
}

}  // namespace terracast
