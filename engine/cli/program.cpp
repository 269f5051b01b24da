#include "engine/cli/program.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <csignal>
#include <list>
#include <nlohmann/json.hpp>
#include <system_error>

#include "engine/catalogue/json.hpp"
#include "engine/cli/progress_bar.hpp"
#include "engine/cli/tool_command.hpp"
#include "engine/io/data_folders.hpp"
#include "engine/serve/server.hpp"
#include "engine/version.hpp"

namespace terracast::cli {

namespace {

using Clock = std::chrono::steady_clock;

/// When the first signal came, or 0.
std::atomic<Clock::rep> interrupted_at = 0;

/// The first signal cancels in good order, and a later one ends the program at once. `timeout`
/// sends two together, so a repeat within a second is the same signal.
extern "C" void interrupt(int signal) {
    const Clock::duration now = Clock::now().time_since_epoch();
    Clock::rep first = 0;
    if (interrupted_at.compare_exchange_strong(first, now.count()) ||
        now - Clock::duration(first) < std::chrono::seconds(1)) {
        return;
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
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

void print_tools() {
    const auto json_of = [](const Tool& tool) { return declaration_json(tool.declaration); };
    fmt::println("[{}]", fmt::join(values_of(catalogue(), json_of), ",\n"));
}

void print_summary(const Declaration& tool, const Summary& summary) {
    for (const Parameter& parameter : tool.parameters) {
        const auto output = summary.outputs.find(parameter.key);
        if (output == summary.outputs.end()) continue;
        fmt::println("{}: {}", parameter.label, std::get<std::string>(output->second));
    }
    for (const Figure& figure : tool.figures) {
        if (figure.is_text) {
            fmt::println("{}: {}", figure.label, summary.texts.at(figure.key));
        } else if (!std::isnan(summary.figures.at(figure.key))) {
            fmt::println("{}: {:.{}g}", figure.label, summary.figures.at(figure.key),
                         figure.is_count ? 15 : figure.digits);
        }
    }
    fmt::println("Ran on {}: read {:.2f} s, compute {:.2f} s, write {:.2f} s", summary.device,
                 summary.seconds.read, summary.seconds.compute, summary.seconds.write);
    if (const auto& parts = summary.parts) {
        fmt::println(
            "In {} part{}{}{}{}", parts->all, parts->all == 1 ? "" : "s",
            parts->strips > 1 ? fmt::format(" of {} strips", parts->strips) : "",
            parts->resumed > 0 ? fmt::format(", of which {} were resumed", parts->resumed) : "",
            parts->by_rank.empty() ? ""
                                   : fmt::format("; by rank: {}", fmt::join(parts->by_rank, ", ")));
    }
}

void run_tool(const ToolCommand& command, Member* scheduler) {
    std::signal(SIGINT, interrupt);
    std::signal(SIGTERM, interrupt);
    const bool is_worker = scheduler != nullptr && !scheduler->is_root();
    if (is_worker && !command.tool().declaration.can_be_split()) return;
    ProgressBar bar;
    std::vector<std::string> told;
    const auto tell = [&](std::vector<std::string> warnings) {
        if (scheduler != nullptr) warnings = scheduler->exchange(std::move(warnings));
        for (std::string& message : warnings) {
            if (std::ranges::count(told, message) > 0) continue;
            bar.erase();
            fmt::println(stderr, "Warning: {}", told.emplace_back(std::move(message)));
        }
    };
    const auto goes_on = [&](double share) {
        tell({});
        bar.show(share);
        return !is_interrupted() && (scheduler == nullptr || !scheduler->is_stopped());
    };
    Summary summary = command.tool().run(
        command.arguments(),
        {goes_on, [&](const std::string& message) { tell({message}); }, scheduler});
    if (is_worker) return;
    summary.warnings = told;
    bar.erase();
    if (command.wants_json()) {
        fmt::println("{}", summary_json(command.tool().declaration, summary));
    } else {
        print_summary(command.tool().declaration, summary);
    }
}

/// Returns the arguments in reverse order, as CLI11 takes them. Underscores in tool and option
/// names become dashes, since messages and Python spell those names with underscores.
std::vector<std::string> reversed_words(int count, char** words) {
    std::vector<std::string> result;
    for (int i = count - 1; i > 0; --i) {
        std::string& word = result.emplace_back(words[i]);
        if (i > 1 && !word.starts_with("--")) continue;
        std::replace(word.begin(), std::ranges::find(word, '='), '_', '-');
    }
    return result;
}

/// Shows `--no-x` where CLI11 would show `--no-x{false}`.
struct HelpFormatter : CLI::Formatter {
    std::string make_option_name(const CLI::Option* option, bool is_positional) const override {
        std::string names = CLI::Formatter::make_option_name(option, is_positional);
        return names.substr(0, names.find('{'));
    }
};

ExitStatus run(const std::string& name, int count, char** words, Member* scheduler) {
    CLI::App app("Exact terrain analysis on the GPU and the CPU.", name);
    words = app.ensure_utf8(words);
    app.set_version_flag("--version", fmt::format("{} {}", name, version()));
    app.require_subcommand(0, 1);
    app.formatter(std::make_shared<HelpFormatter>());
    app.get_formatter()->label("SUBCOMMAND", "TOOL");
    app.get_formatter()->enable_footer_formatting(false);
    app.footer(
        "Run 'terracast TOOL --help' for a tool's options.\n"
        "Exit status: 0 done, 2 bad input, 1 any other failure, 130 cancelled.");

    std::list<ToolCommand> commands;
    for (const Tool& tool : catalogue()) commands.emplace_back(app, tool);
    CLI::App& devices =
        *app.add_subcommand("devices", "Lists the CPU and the GPUs.")->group("Other")->footer("");
    const CLI::Option& devices_as_json = *devices.add_flag("--json", "Print them as JSON.");
    const CLI::App& tools = *app.add_subcommand("tools", "Prints every tool's declaration as JSON.")
                                 ->group("Other")
                                 ->footer("");
    CLI::App& server = *app.add_subcommand("serve", "Runs tools for another program, such as QGIS.")
                            ->group("Other")
                            ->footer("");
    std::vector<std::string> grid_folders;
    server.add_option("--grids", grid_folders, "A folder of PROJ's datum grids.")
        ->type_name("FOLDER");

    try {
        app.parse(reversed_words(count, words));
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? done : bad_input;
    }

    if (devices.parsed()) {
        print_devices(devices_as_json.count() > 0);
        return done;
    }
    if (tools.parsed()) {
        print_tools();
        return done;
    }
    if (server.parsed()) {
        io::add_grid_folders(grid_folders);
        serve::answer_requests();
        return done;
    }
    const auto chosen = std::ranges::find_if(commands, &ToolCommand::chosen);
    if (chosen == commands.end()) {
        fmt::print(stderr, "{}", app.help());
        return bad_input;
    }
    run_tool(*chosen, scheduler);
    return done;
}

}  // namespace

bool is_interrupted() { return interrupted_at != 0; }

Outcome run_program(const std::string& name, int count, char** words, Member* scheduler) noexcept {
    try {
        const ExitStatus status = run(name, count, words, scheduler);
        if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return {status};
        return {failed, "Writing to standard output failed: " +
                            std::generic_category().message(errno) + "."};
    } catch (const InputError& error) {
        return {bad_input, error.what()};
    } catch (const Cancelled& error) {
        return {cancelled, error.what()};
    } catch (const std::bad_alloc&) {
        return {failed, "The machine ran out of memory."};
    } catch (const std::exception& error) {
        return {failed, error.what()};
    }
}

int report(const Outcome& outcome) {
    if (!outcome.error.empty()) {
        std::fprintf(stderr, "%s%s\n",
                     outcome.status == cancelled ? "" : "Error: ", outcome.error.c_str());
    }
    return outcome.status;
}

}  // namespace terracast::cli
