#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <string>

#include "engine/tools.hpp"

namespace terracast::cli {

/// A tool's subcommand, made from its declaration.
class ToolCommand {
public:
    ToolCommand(CLI::App& app, const Tool& tool);

    const Tool& tool() const { return *tool_; }

    /// chosen(), wants_json() and arguments() are valid only after parsing.
    bool chosen() const { return command_->parsed(); }
    bool wants_json() const { return command_->count("--json") > 0; }
    Arguments arguments() const;

private:
    const Tool* tool_;
    CLI::App* command_;
    std::map<std::string, CLI::Option*> options_;
};

}  // namespace terracast::cli
