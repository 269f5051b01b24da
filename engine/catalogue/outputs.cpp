#include "engine/catalogue/outputs.hpp"

#include <algorithm>

#include "engine/catalogue/provenance.hpp"
#include "engine/io/paths.hpp"
#include "engine/io/style.hpp"

namespace terracast {

namespace {

const Result* result_for(const Destination& output, const std::vector<Result>& results) {
    const auto found =
        std::ranges::find(results, &output, [](const Result& each) { return &each.output; });
    return found != results.end() ? &*found : nullptr;
}

template <class Content>
const Content* content_of(const Result* result) {
    return result != nullptr ? std::get_if<Content>(&result->content) : nullptr;
}

Table with_wkt(const Features& features) {
    std::vector<std::string> texts(features.shapes.size());
    std::ranges::transform(features.shapes, texts.begin(), &io::Shape::wkt);
    Table table = features.table;
    table.push_back({"wkt", std::move(texts)});
    return table;
}

}  // namespace

Outputs::Outputs(const Declaration& tool, const RunOptions& options,
                 std::vector<std::string> input_files, int threads)
    : tool_(&tool), rules_{options.overwrite, std::move(input_files)} {
    for (const Parameter& parameter : tool.parameters) {
        const Destination* const output = parameter.value.output;
        if (output == nullptr || !*output) continue;
        check_distinct(parameter);
        Wanted& wanted = wanted_.emplace_back();
        wanted.parameter = &parameter;
        if (output->in_memory) continue;

        const Kind kind = parameter.value.kind;
        const bool is_layer = kind == Kind::table_output || kind == Kind::layer_output;
        io::check_writable(output->path, parameter.key, rules_, is_layer ? tool.name : "");
        if (kind == Kind::table_output) {
            io::check_table_format(output->path, parameter.key);
        } else if (kind == Kind::layer_output) {
            io::check_layer_format(output->path, parameter.key, parameter.value.choices.front());
        } else if (kind == Kind::page_output) {
            io::check_page_format(output->path, parameter.key);
        } else if (kind == Kind::plot_output) {
            io::check_plot_format(output->path, parameter.key);
        } else {
            wanted.writer.emplace(output->path, parameter.key, options.creation_options, threads);
        }
    }
}

void Outputs::check_distinct(const Parameter& parameter) const {
    const std::string& path = parameter.value.output->path;
    for (const Wanted& other : wanted_) {
        const bool both_styled = other.writer && parameter.value.kind == Kind::raster_output;
        if (!(both_styled ? io::share_a_style : io::is_same_file)(other.destination().path, path)) {
            continue;
        }
        throw InputError(
            "`{}` and `{}` would be the same file or share one style, as '{}'. Give them "
            "different names.",
            other.parameter->key, parameter.key, path);
    }
}

const io::StagedFile& Outputs::Wanted::staged() {
    return file ? *file : file.emplace(destination().path);
}

io::BandStack* Outputs::begin(const RasterOutput& output, const Georeference& grid,
                              std::vector<io::BandLabel> labels, io::Precision precision,
                              const std::optional<Caveat>& caveat) {
    for (Wanted& wanted : wanted_) {
        if (&wanted.destination() != &output) continue;
        if (labels.empty()) labels.push_back({wanted.parameter->label});
        for (io::BandLabel& label : labels) {
            if (caveat) label.description += " (" + caveat->word + ")";
        }
        const std::string& unit = wanted.parameter->value.unit;
        return wanted.writer ? &wanted.stack.emplace(grid, std::move(labels), unit, precision,
                                                     *wanted.writer, wanted.staged().path())
                             : &wanted.stack.emplace(grid, std::move(labels), unit, precision);
    }
    return nullptr;
}

double Outputs::seconds() const {
    double sum = 0;
    for (const Wanted& wanted : wanted_) sum += wanted.stack ? wanted.stack->seconds() : 0;
    return sum;
}

/// A layer that is named like a raster leaves the .qml to it.
bool Outputs::has_style_of_its_own(const Wanted& wanted, const Warn& warn) const {
    const std::string& path = wanted.destination().path;
    for (const Wanted& other : wanted_) {
        if (wanted.writer || !other.writer || !io::share_a_style(other.destination().path, path)) {
            continue;
        }
        warn(fmt::format("'{}' has no style beside it, since '{}' takes that name.", path,
                         other.destination().path));
        return false;
    }
    return true;
}

void Outputs::deliver(Wanted& wanted, const Result* result, Progress& progress, const Warn& warn,
                      Summary& summary) {
    const Parameter& parameter = *wanted.parameter;
    const Destination& destination = wanted.destination();
    io::Metadata metadata = provenance(*tool_, summary.device);
    std::string layer = tool_->name;
    if (summary.caveat) {
        metadata.emplace_back("TERRACAST_CAVEAT", summary.caveat->text);
        layer += "_" + summary.caveat->word;
    }
    std::string style(parameter.value.style);
    auto& listed = summary.outputs[parameter.key] = destination.path;

    if (wanted.stack) {
        style = io::fitted_style(style, *wanted.stack, parameter.value.unit);
        if (auto raster = wanted.stack->finish(metadata, progress, warn)) {
            listed = std::move(*raster);
        }
    } else if (const auto* const part = content_of<io::PartialRaster>(result)) {
        io::PartialRaster raster = *part;
        raster.computed.unit = parameter.value.unit;
        if (wanted.writer) {
            wanted.writer->write(wanted.staged().path(), raster, {parameter.label, metadata},
                                 progress, warn);
        } else {
            listed = raster.filled_out();
        }
    } else if (const auto* const table = content_of<Table>(result)) {
        if (destination.in_memory) {
            listed = *table;
        } else {
            io::write(*table, {layer, metadata}, wanted.staged(), progress);
        }
    } else if (const auto* const features = content_of<Features>(result)) {
        if (destination.in_memory) {
            listed = with_wkt(*features);
        } else {
            io::write(*features, {layer, metadata}, wanted.staged(), progress);
            if (!io::holds_shapes(destination.path)) style.clear();
        }
    } else if (const auto* const page = content_of<Page>(result)) {
        if (destination.in_memory) {
            listed = page->html();
        } else {
            wanted.staged().write(page->html());
        }
    } else if (const auto* const plot = content_of<Plot>(result)) {
        if (destination.in_memory) {
            listed = io::drawn(*plot, {});
        } else {
            wanted.staged().write(io::drawn(*plot, destination.path));
        }
    } else {
        throw std::logic_error("The tool left out an output.");
    }

    if (!wanted.file) return;
    wanted.file->check_companions(rules_);
    if (style.empty()) return;
    if (has_style_of_its_own(wanted, warn)) wanted.file->add_style(style, rules_, warn);
    summary.styles[parameter.key] = std::move(style);
}

void Outputs::deliver(const std::vector<Result>& results, Progress& progress, const Warn& warn,
                      Summary& summary) {
    std::int64_t cells = 0;
    for (const Wanted& wanted : wanted_) {
        const auto* const raster =
            content_of<io::PartialRaster>(result_for(wanted.destination(), results));
        cells += wanted.writer && raster != nullptr ? raster->whole.size() : 0;
    }
    progress.expect(cells);
    for (Wanted& wanted : wanted_) {
        deliver(wanted, result_for(wanted.destination(), results), progress, warn, summary);
    }

    progress.enter_stage(1, 1);  // The last chance to cancel.
    for (const Wanted& wanted : wanted_) {
        if (wanted.file) wanted.file->commit();
    }
}

}  // namespace terracast
