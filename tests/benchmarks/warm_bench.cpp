// warm_bench JOB...
//
// Runs jobs, as in json_job.hpp, in turn in one process, as QGIS would. It prints the median time
// of each and its device. The first round starts any GPU, and does not count.
#include <algorithm>
#include <iostream>

#include "kernels/core/stopwatch.hpp"
#include "tests/benchmarks/json_job.hpp"
#include "tests/benchmarks/measure.hpp"

namespace terracast::test {
namespace {

void time_in_turn(const Words& jobs) {
    constexpr int rounds = 9;
    std::vector<std::vector<double>> seconds(jobs.size());
    Json found;
    for (int round = 0; round <= rounds; ++round) {
        for (std::size_t job = 0; job < jobs.size(); ++job) {
            const Stopwatch stopwatch;
            found[job]["device"] = run_job(Json::parse(jobs[job])).device;
            if (round > 0) seconds[job].push_back(stopwatch.seconds());
        }
    }
    for (std::size_t job = 0; job < jobs.size(); ++job) {
        std::ranges::sort(seconds[job]);
        found[job]["seconds"] = seconds[job][rounds / 2];
    }
    std::cout << found << '\n';
}

}  // namespace
}  // namespace terracast::test

int main(int count, char** arguments) {
    return terracast::test::run_benchmark(count, arguments, terracast::test::time_in_turn);
}
