// What must not change a rule's result. tests/python/test_rule_language.py checks the values.
#include <gmock/gmock.h>
#include <hwy/targets.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "engine/errors.hpp"
#include "engine/tools/rules/language/functions.hpp"
#include "kernels/rules/ptx.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/rule_runs.hpp"
#include "tests/support/terrains.hpp"
#include "tests/support/thread_communicator.hpp"

namespace terracast::test {
namespace {

using kernels::rules::Ensemble;
using kernels::rules::Wrap;
using Outcome = RuleTrial::Outcome;

/// Draws from every function and operator, with operands that reach their special cases.
std::string random_expression(Dice& dice, int depth) {
    constexpr std::array leaves{"a",   "b",        "a[-1, 1]", "p",      "q",
                                "col", "random()", "mean(a)",  "max(b)", "0",
                                "2",   "0.1",      "1e300",    "3e-310", "nodata"};
    if (depth == 0) return leaves.at(dice.below(leaves.size()));
    const auto& all = rules::functions();
    const auto& [name, function] =
        *std::next(all.begin(), dice.below(static_cast<int>(all.size())));
    std::vector<std::string> operands(std::min(function.most_operands, 3));
    for (std::string& operand : operands) operand = random_expression(dice, dice.below(depth));
    if (operands.size() == 2 && (name.front() < 'a' || name == "and" || name == "or")) {
        return fmt::format("({} {} {})", operands[0], name, operands[1]);
    }
    std::string text = "(" + name + "(" + operands[0];
    for (const std::string& operand : std::span(operands).subspan(1)) text += ", " + operand;
    return text + "))";
}

std::string random_program(Dice& dice) {
    std::array<std::string, 6> parts;
    for (std::string& part : parts) part = random_expression(dice, 3);
    return fmt::format(
        "p, q = a, b; repeat 3 while {} {{ if {} {{ p, q = q, {} }} else {{ p = {} }} }}; p, q, "
        "{}, {}",
        parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]);
}

TEST(Rules, RandomProgramsHaveTheSameBitsOnEveryInstructionSet) {
    Dice dice(5);
    const RuleTrial trial{.cols = 133, .rows = 3};
    for (int number = 0; number < 400; ++number) {
        const std::string text = random_program(dice);
        const Outcome expected = trial.algebra(trial.compile_algebra(text));
        for (const BackEnd& back_end : cpu_back_ends()) {
            hwy::SetSupportedTargetsForTest(back_end.instruction_set);
            EXPECT_TRUE(trial.algebra(trial.compile_algebra(text)) == expected)
                << back_end << ": " << text;
        }
        hwy::SetSupportedTargetsForTest(0);
    }
}

/// Each begins in one corner, so that most patches sleep until it reaches them.
constexpr std::array spreading_rules{
    "state u = row < 2 and col < 2; u = u or any(u)",
    "state u = (row == 1 and col == 1) * 9; u = max(coalesce(u[2, 9], 0), coalesce(u[-10, -3], 0))",
    "state u = row < 3 and col < 3; state v = 0; w = sum(u); then; u = sum(w) % 3 == 1; then; v = "
    "v + u; u = u and b > -6",
    "state u = row + col < 5; active not u and any(u); u = random() < 0.7",
    "state u = 1.5 * (row + col < 5); active any(u > 0); w = random() * total(u) / 99; then; u = "
    "max(u, min(1, sum(w)))",
    "state u = row + col < 5; u = u or any(u) and step < 9 and col < 12",
};

std::vector<RuleTrial> trials_of_each_lattice() {
    const Ensemble::Settings settings{
        .members = 2, .steps = 24, .with_mean = true, .with_history = true};
    return {{.cols = 257, .rows = 65, .settings = settings},
            {.cols = 257, .rows = 65, .wrap = Wrap::all, .settings = settings},
            {.cols = 130,
             .rows = 58,
             .neighbourhood = "hexagonal",
             .wrap = Wrap::all,
             .settings = settings},
            {.cols = 129, .rows = 49, .layers = 2, .wrap = Wrap::cols, .settings = settings}};
}

TEST(Rules, SleepingPatchesChangeNothing) {
    for (const RuleTrial& trial : trials_of_each_lattice()) {
        for (const std::string rule : std::span(spreading_rules).first(5)) {
            // A state that changes everywhere keeps every patch awake.
            std::string clocked = "state clock = 0; " + rule + "; then; clock = 1 - clock";
            rules::CompiledRule awake = trial.compile(clocked);
            awake.rule.states.erase(awake.rule.states.begin());
            awake.rule.totals.results.erase(awake.rule.totals.results.end() -
                                            std::ssize(awake.names));
            RuleTrial unrecorded = trial;
            unrecorded.settings.with_history = false;
            const Outcome expected = unrecorded.run(awake);
            const Outcome found = unrecorded.run(trial.compile(rule));
            EXPECT_TRUE(found.bits == expected.bits) << rule;
            EXPECT_LT(found.patches, expected.patches) << rule;
        }
    }
}

TEST(Rules, RanksAndCheckpointsChangeNothing) {
    Dice dice(6);
    for (const RuleTrial& trial : trials_of_each_lattice()) {
        for (const char* const rule : spreading_rules) {
            const rules::CompiledRule compiled = trial.compile(rule);
            const Outcome expected = trial.run(compiled);
            const int saved_at = std::array{7, 24, 31, 48}.at(dice.below(4));
            kernels::SavedState saved;
            for (const bool is_resumed : {false, true}) {
                ThreadCommunicator::run(1 + dice.below(5), [&](Communicator& communicator) {
                    const bool is_root = communicator.rank() == 0;
                    const Outcome found =
                        trial.run(compiled, &communicator, [&](Ensemble& ensemble) {
                            Progress progress;
                            const kernels::SavedState none;
                            if (is_resumed) {
                                return ensemble.restore(is_root ? saved : none, progress);
                            }
                            ensemble.advance_to(saved_at, progress);
                            kernels::SavedState state = ensemble.save(progress);
                            if (is_root) saved = std::move(state);
                        });
                    EXPECT_TRUE(!is_root || found == expected) << rule << ", at " << saved_at;
                });
            }
        }
    }
}

/// Where no GPU can run the PTX, the toolkit's assembler can still read it.
TEST(Rules, ThePtxOfRandomProgramsAssembles) {
    if (!std::filesystem::exists(TERRACAST_PTXAS)) GTEST_SKIP() << "This build has no ptxas.";
    using enum kernels::rules::Use;
    const std::string path = testing::TempDir() + "terracast_rule.ptx";
    const auto assembles = [&](const kernels::rules::Program& program, kernels::rules::Use use) {
        std::ofstream(path) << ptx_of(program, std::vector(program.results.size(), use));
        const std::string command =
            fmt::format("'{0}' -O0 -arch=sm_75 '{1}' -o '{1}.cubin'", TERRACAST_PTXAS, path);
        return std::system(command.c_str()) == 0;  // NOLINT(bugprone-command-processor)
    };
    Dice dice(7);
    for (int number = 0; number < 12; ++number) {
        const std::string text = random_program(dice);
        const auto use =
            std::array{store, store_and_wake, store_state, wake_if_one, stay_busy_if_one}.at(
                number % 5);
        EXPECT_TRUE(assembles(RuleTrial().compile_algebra(text).rule.start.program, use)) << text;
    }
    const rules::CompiledRule volume =
        RuleTrial{.layers = 2}.compile("state u = a; u = sum(u) + total(u) * step + layer + row");
    EXPECT_TRUE(assembles(volume.rule.processes.front().program, store_state));
    std::filesystem::remove(path);
    std::filesystem::remove(path + ".cubin");
}

class RulesOnCuda : public OnCuda {
protected:
    static RuleTrial on_gpu(RuleTrial trial) {
        trial.device = {0};
        return trial;
    }
};

TEST_F(RulesOnCuda, RandomProgramsHaveTheBitsOfTheCpu) {
    const RuleTrial trial{.cols = 133, .rows = 11};
    std::atomic<int> compared = 0;
    // The driver takes a while to compile each.
    tbb::parallel_for(0, 400, [&](int number) {
        Dice dice(number);
        const std::string text = random_program(dice);
        const rules::CompiledRule compiled = trial.compile_algebra(text);
        if (!gpu_obstacle(compiled.rule).empty()) return;
        EXPECT_TRUE(on_gpu(trial).algebra(compiled) == trial.algebra(compiled)) << text;
        ++compared;
    });
    EXPECT_GT(compared, 380);
}

TEST_F(RulesOnCuda, LoopsHaveTheBitsOfTheCpu) {
    const RuleTrial trial{.cols = 300, .rows = 2100};
    for (const char* const text :
         {"n = 0; repeat 0 { n = 1 }; n + a",
          "n = 0; repeat 5 while a > n { repeat 4 while b[1, 0] > n { n = n + a[0, 1] } }; n, a[0, "
          "1], b[1, 0]",
          "n = 0; repeat 20000 while n < abs(a * b) { n = n + 1 + random() }; n, row, col"}) {
        const rules::CompiledRule compiled = trial.compile_algebra(text);
        EXPECT_TRUE(on_gpu(trial).algebra(compiled) == trial.algebra(compiled)) << text;
    }
}

TEST_F(RulesOnCuda, AutomataHaveTheBitsOfTheCpu) {
    for (RuleTrial trial : trials_of_each_lattice()) {
        for (const char* const rule : spreading_rules) {
            // With no totals, the GPU takes many steps before it looks whether the run is at rest.
            for (const bool with_history : {true, false}) {
                trial.settings.with_history = with_history;
                trial.settings.steps = with_history ? 24 : 300;
                const rules::CompiledRule compiled = trial.compile(rule);
                EXPECT_TRUE(on_gpu(trial).run(compiled) == trial.run(compiled)) << rule;
            }
        }
    }
}

TEST_F(RulesOnCuda, ACancelLeavesTheCompilerBehindAndTheGpuFitForUse) {
    RuleTrial cancelled = on_gpu({});
    cancelled.report = [](double /*share*/) { return false; };
    std::string text = "n = a";
    for (int line = 0; line < 20; ++line) text += "; n = sin(n) / b";
    const rules::CompiledRule compiled = cancelled.compile_algebra(text);
    EXPECT_THROW(cancelled.algebra(compiled), Cancelled);
    EXPECT_TRUE(on_gpu({}).algebra(compiled) == RuleTrial().algebra(compiled));
}

TEST_F(RulesOnCuda, RanksOfBothKindsAndCheckpointsChangeNothing) {
    for (const RuleTrial& trial : trials_of_each_lattice()) {
        for (const char* const rule : spreading_rules) {
            const rules::CompiledRule compiled = trial.compile(rule);
            const Outcome expected = trial.run(compiled);
            ThreadCommunicator::run(3, [&](Communicator& communicator) {
                const Outcome found = (communicator.rank() == 1 ? trial : on_gpu(trial))
                                          .run(compiled, &communicator, [](Ensemble& ensemble) {
                                              Progress progress;
                                              ensemble.advance_to(31, progress);
                                              const kernels::SavedState saved =
                                                  ensemble.save(progress);
                                              ensemble.advance_to(40, progress);
                                              ensemble.restore(saved, progress);
                                          });
                EXPECT_TRUE(communicator.rank() > 0 || found == expected) << rule;
            });
        }
    }
}

TEST(Rules, WhatAGpuCannotStopInTimeStaysOnTheCpu) {
    const auto obstacle = [](const std::string& text) {
        return gpu_obstacle(RuleTrial().compile_algebra(text).rule);
    };
    EXPECT_EQ(obstacle("n = 0; repeat 10000 { n = n * a + b }; n"), "");
    EXPECT_THAT(obstacle("n = 0; repeat 1000000 { n = n * a + b }; n"),
                testing::HasSubstr("loops"));
    std::string long_rule = "n = a";
    for (int line = 0; line < 400; ++line) long_rule += "; n = sin(n)";
    EXPECT_THAT(obstacle(long_rule), testing::HasSubstr("a GPU takes 3000"));
}

TEST(Rules, SharesSettleInProportionToSpeed) {
    ThreadCommunicator::run(3, [](Communicator& communicator) {
        constexpr std::array speeds{1.0, 4.0, 3.0};
        kernels::rules::Shares shares(8000, 1, &communicator);
        for (int round = 0; round < 20; ++round) {
            std::array<double, 3> seconds{};
            for (int rank = 0; rank < 3; ++rank) {
                seconds.at(rank) = shares.rows_of(rank).size() / speeds.at(rank);
            }
            shares = shares.balanced(seconds);
        }
        const double fair = 1000 * speeds.at(communicator.rank());
        EXPECT_NEAR(shares.rows_of(communicator.rank()).size(), fair, 0.15 * fair);
    });
}

TEST(Rules, ASlowRankGivesRowsAwayAndChangesNothing) {
    const RuleTrial trial{.cols = 40,
                          .rows = 200,
                          .wrap = Wrap::all,
                          .settings = {.steps = 70, .with_history = true}};
    const rules::CompiledRule compiled = trial.compile(
        "z = b * 2; state u = a; w = mean(u + z); then; u = mean(w) / 2 + total(u) / 1e5");
    const Outcome expected = trial.run(compiled);
    ThreadCommunicator::run(3, [&](Communicator& communicator) {
        // Every patch polls its progress, which here holds up one rank.
        const bool is_slow = communicator.rank() == 1;
        Progress progress(
            [&](double) {
                return std::this_thread::sleep_for(std::chrono::microseconds(is_slow ? 400 : 0)),
                       true;
            },
            std::chrono::milliseconds(0));
        const Outcome found = trial.run(compiled, &communicator, [&](Ensemble& ensemble) {
            tbb::task_arena(1).execute([&] { ensemble.advance_to(70, progress); });
        });
        EXPECT_TRUE(communicator.rank() > 0 || found == expected);
        EXPECT_TRUE(!is_slow || found.last_share.size() < 64);
    });
}

}  // namespace
}  // namespace terracast::test
