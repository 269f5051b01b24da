#include "engine/catalogue/outputs.hpp"

#include <algorithm>
#include <list>

#include "engine/catalogue/provenance.hpp"
#include "engine/io/paths.hpp"

namespace terracast {

Outputs::Outputs(const Declaration& tool, const RunOptions& options,
                 std::vector<std::string> input_files, int threads)
    : tool_(&tool), rules_{options.overwrite, std::move(input_files)} {
    for (const Parameter& parameter : tool.parameters) {
        const RasterOutput* const output = parameter.value.output;
        if (output == nullptr || !*output) continue;
        Wanted wanted{&parameter, std::nullopt};
        if (!output->in_memory) {
            for (const Wanted& other : wanted_) {
                if (!io::share_a_style(other.parameter->value.output->path, output->path)) continue;
                throw InputError(
                    "`{}` and `{}` would be the same file or share one style, as '{}'. Give them "
                    "different names.",
                    other.parameter->key, parameter.key, output->path);
            }
            io::check_writable(output->path, parameter.key, rules_);
            wanted.writer.emplace(output->path, parameter.key, options.creation_options, threads);
        }
        wanted_.push_back(std::move(wanted));
    }
}

void Outputs::deliver(const std::vector<Result>& results, Progress& progress, const Warn& warn,
                      Summary& summary) const {
    const auto raster_for = [&](const Wanted& wanted) {
        const auto result = std::ranges::find(results, wanted.parameter->value.output,
                                              [](const Result& each) { return &each.output; });
        if (result == results.end()) throw std::logic_error("The tool left out an output.");
        io::PartialRaster raster = result->raster;
        raster.computed.unit = wanted.parameter->value.unit;
        return raster;
    };
    std::int64_t cells = 0;
    for (const Wanted& wanted : wanted_) {
        cells += wanted.writer ? raster_for(wanted).whole.size() : 0;
    }
    progress.expect(cells);

    std::list<io::StagedFile> staged;
    for (const Wanted& wanted : wanted_) {
        const Parameter& parameter = *wanted.parameter;
        if (!wanted.writer) {
            summary.outputs[parameter.key] = raster_for(wanted).filled_out();
            continue;
        }
        const io::StagedFile& file = staged.emplace_back(parameter.value.output->path);
        wanted.writer->write(file.path(), raster_for(wanted),
                             {parameter.label, provenance(*tool_, summary.device)}, progress, warn);
        file.check_companions(rules_);
        file.add_style(parameter.value.style, rules_, warn);
        summary.outputs[parameter.key] = parameter.value.output->path;
    }

    progress.enter_stage(1, 1);  // The last chance to cancel.
    for (const io::StagedFile& file : staged) file.commit();
}

}  // namespace terracast
