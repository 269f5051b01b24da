// The `terracast` program.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <list>
#include <nlohmann/json.hpp>

#include "engine/catalogue/json.hpp"
#include "engine/catalogue/provenance.hpp"
#include "engine/cli/progress_bar.hpp"
#include "engine/cli/tool_command.hpp"

namespace terracast::cli {

namespace {

enum ExitStatus : std::uint8_t { done = 0, failed = 1, bad_input = 2, cancelled = 130 };

volatile std::sig_atomic_t interrupted = 0;

/// The first signal cancels in good order; a second ends the program at once.
extern "C" void interrupt(int signal) {
    interrupted = 1;
    std::signal(signal, SIG_DFL);
}

void print_devices(bool as_json) {
    if (as_json) {
        fmt::println("{}", devices_json());
        return;
    }
    for (const auto& device : nlohmann::json::parse(devices_json())) {
        fmt::println("{:8}{}", device["device"].get<std::string>(),
                     device["description"].get<std::string>());
    }
}

void print_summary(const Declaration& tool, const Summary& summary) {
    for (const Parameter& parameter : tool.parameters) {
        const auto output = summary.outputs.find(parameter.key);
        if (output == summary.outputs.end()) continue;
        fmt::println("{}: {}", parameter.label, std::get<std::string>(output->second));
    }
    for (const Figure& figure : tool.figures) {
        fmt::println("{}: {:.{}g}", figure.label, summary.figures.at(figure.key),
                     figure.is_count ? 15 : 6);
    }
    fmt::println("Ran on {}: read {:.2f} s, compute {:.2f} s, write {:.2f} s", summary.device,
                 summary.seconds.read, summary.seconds.compute, summary.seconds.write);
}

void run_tool(const ToolCommand& command) {
    std::signal(SIGINT, interrupt);
    std::signal(SIGTERM, interrupt);
    ProgressBar bar;
    const Summary summary = command.tool().run(
        command.arguments(), {.progress =
                                  [&](double share) {
                                      bar.show(share);
                                      return interrupted == 0;
                                  },
                              .warn =
                                  [&](const std::string& message) {
                                      bar.erase();
                                      fmt::println(stderr, "Warning: {}", message);
                                  }});
    bar.erase();
    if (command.wants_json()) {
        fmt::println("{}", summary_json(command.tool().declaration, summary));
    } else {
        print_summary(command.tool().declaration, summary);
    }
}

/// Messages and Python spell names with underscores, so the shell takes those too.
std::vector<std::string> reversed_words(int count, char** words) {
    std::vector<std::string> result;
    for (int i = count - 1; i > 0; --i) {
        std::string& word = result.emplace_back(words[i]);
        if (i > 1 && !word.starts_with("--")) continue;
        std::replace(word.begin(), std::ranges::find(word, '='), '_', '-');
    }
    return result;
}

int run(int count, char** words) {
    CLI::App app("Exact terrain analysis on the GPU and the CPU.", "terracast");
    words = app.ensure_utf8(words);
    app.set_version_flag("--version", fmt::format("terracast {}", version()));
    app.require_subcommand(0, 1);
    app.get_formatter()->label("SUBCOMMAND", "TOOL");
    app.get_formatter()->enable_footer_formatting(false);
    app.get_formatter()->enable_default_flag_values(false);
    app.footer(
        "Run 'terracast TOOL --help' for a tool's options.\n"
        "Exit status: 0 done, 2 bad input, 1 any other failure, 130 cancelled.");

    std::list<ToolCommand> commands;
    for (const Tool& tool : catalogue()) commands.emplace_back(app, tool);
    CLI::App& devices =
        *app.add_subcommand("devices", "Lists the CPU and the GPUs.")->group("Other")->footer("");
    const CLI::Option& devices_as_json = *devices.add_flag("--json", "Print them as JSON.");

    try {
        app.parse(reversed_words(count, words));
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? done : bad_input;
    }

    if (devices.parsed()) {
        print_devices(devices_as_json.count() > 0);
        return done;
    }
    const auto chosen = std::ranges::find_if(commands, &ToolCommand::chosen);
    if (chosen == commands.end()) {
        fmt::print(stderr, "{}", app.help());
        return bad_input;
    }
    run_tool(*chosen);
    return done;
}

int report(const char* message, ExitStatus status) {
    std::fprintf(stderr, "%s%s\n", status == cancelled ? "" : "Error: ", message);
    return status;
}

}  // namespace

}  // namespace terracast::cli

int main(int count, char** words) {
    using namespace terracast;
    try {
        return cli::run(count, words);
    } catch (const InputError& error) {
        return cli::report(error.what(), cli::bad_input);
    } catch (const Cancelled& error) {
        return cli::report(error.what(), cli::cancelled);
    } catch (const std::bad_alloc&) {
        return cli::report("The machine ran out of memory.", cli::failed);
    } catch (const std::exception& error) {
        return cli::report(error.what(), cli::failed);
    }
}
