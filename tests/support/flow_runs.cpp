#include "tests/support/flow_runs.hpp"

#include <fmt/ranges.h>
#include <openssl/evp.h>

#include "engine/io/raster/read/value_reader.hpp"

namespace terracast::test {

using kernels::Sciddica;

Grid<double> read_doubles(const std::string& path) {
    Progress quiet;
    const io::ValueReader reader({path}, "input", [](const std::string&) {}, quiet);
    return reader.read(reader.georeference().window(), quiet);
}

Slide Slide::tessina(const std::string& folder) {
    Slide slide(0, 0);
    slide.surface = read_doubles(folder + "/tessina_dem.tif");
    slide.source = read_doubles(folder + "/tessina_source.tif");
    return slide;
}

std::vector<reference::Flow> Slide::run(std::span<const kernels::FlowRule> rules, int steps,
                                        Device device) const {
    std::vector<reference::Flow> results;
    Progress quiet;
    for_each_flow(ground(), rules, steps, device, quiet, [&](const kernels::Flow& flow) {
        const auto whole = [&](Sciddica::Substate substate) {
            Grid<double> all(surface.cols(), surface.rows(), 0);
            for_each_cell(flow.values(substate).view(), flow.reached(),
                          [&](Cell cell, double value) { all[cell] = value; });
            return all;
        };
        results.push_back({whole(Sciddica::thickness), whole(Sciddica::peak),
                           whole(Sciddica::arrival), flow.sum(Sciddica::lost), flow.rest()});
    });
    return results;
}

reference::Flow Slide::run(const kernels::FlowRule& rule, int steps, Device device) const {
    return std::move(run(std::span(&rule, 1), steps, device).front());
}

std::string printed_md5(const Grid<double>& thickness) {
    std::string text;
    for_each_cell(thickness.view(), thickness.view().window(), [&](Cell cell, double value) {
        text += fmt::format("{:f}  {}", value, cell.col + 1 == thickness.cols() ? "\n" : "");
    });
    std::array<unsigned char, 16> digest{};
    EVP_Digest(text.data(), text.size(), digest.data(), nullptr, EVP_md5(), nullptr);
    return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace terracast::test
