#include "engine/cli/tool_command.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace terracast::cli {

namespace {

std::string dashed(std::string key) {
    std::ranges::replace(key, '_', '-');
    return key;
}

bool takes_several(Kind kind) {
    return kind == Kind::list || kind == Kind::rasters_input || kind == Kind::tables_input ||
           kind == Kind::models_input;
}

std::string placeholder(const Binding& value) {
    switch (value.kind) {
        case Kind::raster_input:
        case Kind::mask_input:
        case Kind::layer_input:
        case Kind::table_input:
        case Kind::file_input:
        case Kind::raster_output:
        case Kind::table_output:
        case Kind::layer_output:
        case Kind::plot_output:
        case Kind::page_output:
        case Kind::model_output:
            return "FILE";
        case Kind::rasters_input:
        case Kind::tables_input:
            return "FILES";
        case Kind::models_input:
            return "NAME|FILE";
        case Kind::points_input:
            return "FILE|X,Y";
        case Kind::field:
            return "FIELD";
        case Kind::time:
            return "TIME";
        case Kind::point:
            return "X,Y";
        case Kind::extent:
            return "EXTENT";
        case Kind::crs:
            return "CRS";
        case Kind::choice:
            return fmt::format("{}", fmt::join(value.choices, "|"));
        case Kind::text:
        case Kind::code:
            return "TEXT";
        case Kind::list:
            return "LIST";
        default:
            return "N";
    }
}

std::string help_for(const Parameter& parameter) {
    const Binding& value = parameter.value;
    std::vector<std::string> notes;
    if (!value.unit.empty()) notes.push_back(value.unit);
    const Value initial = value.get();
    if (const auto* const number = std::get_if<double>(&initial)) {
        notes.push_back(fmt::format("default {:.6g}", *number));
    } else if (const auto* const on = std::get_if<bool>(&initial)) {
        notes.emplace_back(*on ? "default on" : "default off");
    } else if (const auto* const text = std::get_if<std::string>(&initial)) {
        notes.push_back("default " + *text);
    }
    return notes.empty() ? parameter.help
                         : fmt::format("{} ({})", parameter.help, fmt::join(notes, ", "));
}

std::string example_for(const Declaration& tool) {
    std::string line = "Example:\n  terracast " + dashed(tool.name);
    for (const auto& [key, text] : tool.example) {
        const std::string_view quote = text.find(' ') == std::string::npos ? "" : "'";
        line += fmt::format(" --{0} {1}{2}{1}", dashed(key), quote, text);
    }
    return line;
}

}  // namespace

ToolCommand::ToolCommand(CLI::App& app, const Tool& tool)
    : tool_(&tool),
      command_(app.add_subcommand(dashed(tool.declaration.name), tool.declaration.summary)) {
    command_->group(tool.declaration.group);
    command_->footer(example_for(tool.declaration));
    command_->preparse_callback([this](std::size_t) {
        command_->description(tool_->declaration.summary + " " + tool_->declaration.help);
    });

    for (const Parameter& parameter : tool.declaration.parameters) {
        const std::string name = dashed(parameter.key);
        CLI::Option* const option =
            parameter.value.kind == Kind::flag
                ? command_->add_flag(fmt::format("--{0},!--no-{0}", name))->take_last()
                : command_->add_option("--" + name)->type_name(placeholder(parameter.value));
        if (takes_several(parameter.value.kind)) option->take_all();
        // A shell expands frames/*.tif to many words.
        if (parameter.value.kind == Kind::rasters_input) option->allow_extra_args();
        option->description(help_for(parameter));
        option->required(parameter.presence == Presence::required);
        if (parameter.presence == Presence::advanced) option->group("Advanced");
        options_[parameter.key] = option;
    }
    command_->add_flag("--json", "Print the summary as JSON.");
}

Arguments ToolCommand::arguments() const {
    Arguments given;
    for (const auto& [key, option] : options_) {
        if (option->count() == 0) continue;
        const bool adds_up = option->get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll;
        given[key] = adds_up ? fmt::format("{}", fmt::join(option->results(), ","))
                             : option->as<std::string>();
    }
    return given;
}

}  // namespace terracast::cli
