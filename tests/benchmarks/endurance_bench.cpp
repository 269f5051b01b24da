// endurance_bench DEVICE ROUNDS < JOBS
//
// Runs a JSON list of jobs, as in json_job.hpp, round after round. It prints the memory in use
// after each round, and fails if a job's figures ever change.
#include <unistd.h>

#include <fstream>
#include <iostream>

#include "kernels/core/device.hpp"
#include "tests/benchmarks/json_job.hpp"

namespace {

using namespace terracast;
using test::Json;

double resident_megabytes() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

Json figures_of(Json job, const std::string& device) {
    job["device"] = device;
    return test::run_job(job).figures;
}

}  // namespace

int main(int count, char** words) try {
    const std::vector<std::string> given(words, words + count);
    const std::string& device = given.at(1);
    const Json jobs = Json::parse(std::cin);
    std::string first;
    Json rounds;
    for (int round = 0; round < std::stoi(given.at(2)); ++round) {
        std::string figures;
        for (const Json& job : jobs) figures += figures_of(job, device).dump();
        if (round == 0) first = figures;
        if (figures != first) throw std::runtime_error("A job's figures have changed.");
        const double free_on_gpu = device == "cpu" ? 0 : static_cast<double>(start_gpu(0)) / 1e6;
        rounds.push_back({{"resident", resident_megabytes()}, {"free_on_card", free_on_gpu}});
    }
    std::cout << rounds << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
