#include "kernels/rules/program.hpp"

#include <cstdlib>

#include "kernels/rules/interpreter.hpp"

namespace terracast::kernels::rules {

Offset Program::reach() const {
    Offset farthest;
    for (const Source& source : sources) {
        const auto [row, col, layer] = source.offset;
        const int on_odd_rows = col + (is_hexagonal && row % 2 != 0 ? 1 : 0);
        farthest = widest(farthest, {std::abs(row), std::max(-col, on_odd_rows), std::abs(layer)});
    }
    return farthest;
}

int Program::operations() const {
    int count = 0;
    for (const Instruction& instruction : instructions) count += cost_of(instruction.op);
    return count;
}

double Program::most_operations() const {
    std::vector<double> rounds{1};
    auto count = static_cast<double>(results.size());
    for (const Instruction& instruction : instructions) {
        if (instruction.op == Op::loop) rounds.push_back(rounds.back() * instruction.limit);
        count += rounds.back() * cost_of(instruction.op);
        if (instruction.op == Op::end_loop) rounds.pop_back();
    }
    return count;
}

double evaluate(Op op, double a, double b, double c) {
    const Program program{.sources = {{.constant = a}, {.constant = b}, {.constant = c}},
                          .registers = 1,
                          .instructions = {{op, 3, 0, 1, 2}},
                          .results = {3}};
    Progress unwatched;
    Interpreter interpreter(program);
    interpreter.run({}, {.count = 1}, unwatched);
    return *interpreter.result(0);
}

}  // namespace terracast::kernels::rules
