#include "engine/tools/rules/language/registers.hpp"

#include <array>
#include <limits>
#include <queue>

namespace terracast::rules {

namespace {

using kernels::rules::Instruction;

bool gives_a_value(const Instruction& instruction) { return instruction.op < Op::loop; }

std::vector<int> operands_of(const Instruction& instruction) {
    if (instruction.op == Op::loop || instruction.op == Op::end_loop) return {};
    return {instruction.a, instruction.b, instruction.c};
}

std::vector<bool> needed_for(const std::vector<Node>& nodes, std::span<const Term> results) {
    std::vector<std::vector<int>> inputs(nodes.size());
    std::vector<int> waiting;
    for (const Node& node : nodes) {
        if (node.source) continue;
        std::vector<int>& list =
            gives_a_value(node.instruction) ? inputs[node.instruction.to] : waiting;
        for (const int operand : operands_of(node.instruction)) list.push_back(operand);
    }
    for (const Term result : results) waiting.push_back(result.id);
    std::vector<bool> needed(nodes.size());
    while (!waiting.empty()) {
        const int id = waiting.back();
        waiting.pop_back();
        if (needed[id]) continue;
        needed[id] = true;
        waiting.insert(waiting.end(), inputs[id].begin(), inputs[id].end());
    }
    return needed;
}

/// Sets the `partner` of each instruction of a loop.
void pair_loops(std::vector<Instruction>& list) {
    std::vector<std::vector<int>> open;
    for (int index = 0; index < std::ssize(list); ++index) {
        if (list[index].op == Op::loop) open.emplace_back();
        if (gives_a_value(list[index])) continue;
        open.back().push_back(index);
        if (list[index].op != Op::end_loop) continue;
        for (const int member : open.back()) list[member].partner = index;
        list[index].partner = open.back().front();
        open.pop_back();
    }
}

/// Returns where each value is last needed. One from before a loop must last through all of it.
std::vector<int> last_uses(const std::vector<Instruction>& list, std::size_t values) {
    std::vector<int> made(values, -1);
    std::vector<int> last(values, -1);
    std::vector<int> open;
    for (int index = 0; const Instruction& instruction : list) {
        if (instruction.op == Op::loop) open.push_back(index);
        if (instruction.op == Op::end_loop) open.pop_back();
        std::vector<int> used = operands_of(instruction);
        if (gives_a_value(instruction)) {
            if (made[instruction.to] < 0) made[instruction.to] = index;
            used.push_back(instruction.to);
        }
        for (const int id : used) {
            const auto outermost = std::ranges::upper_bound(open, made[id]);
            last[id] =
                std::max(last[id], outermost != open.end() ? list[*outermost].partner : index);
        }
        ++index;
    }
    return last;
}

}  // namespace

kernels::rules::Program program_of(const Builder& builder, std::span<const Term> results,
                                   bool is_hexagonal) {
    const std::vector<Node>& nodes = builder.nodes();
    const std::vector<bool> needed = needed_for(nodes, results);
    kernels::rules::Program program{.is_hexagonal = is_hexagonal};
    std::vector<int> slots(nodes.size(), -1);
    for (std::size_t id = 0; const Node& node : nodes) {
        if (node.source && needed[id]) {
            slots[id] = static_cast<int>(program.sources.size());
            program.sources.push_back(*node.source);
        } else if (!node.source &&
                   (!gives_a_value(node.instruction) || needed[node.instruction.to])) {
            program.instructions.push_back(node.instruction);
        }
        ++id;
    }
    pair_loops(program.instructions);
    std::vector<int> last = last_uses(program.instructions, nodes.size());
    for (const Term result : results) last[result.id] = std::numeric_limits<int>::max();

    using Tenancy = std::pair<int, int>;  // A register's last use, and its slot.
    std::priority_queue<Tenancy, std::vector<Tenancy>, std::greater<>> held;
    std::vector<int> free;
    for (int index = 0; Instruction& instruction : program.instructions) {
        // Operations go cell by cell, so a result may take the register of its own operand.
        for (; !held.empty() && held.top().first <= index; held.pop()) {
            free.push_back(held.top().second);
        }
        ++index;
        if (!operands_of(instruction).empty()) {
            for (int* const id : {&instruction.a, &instruction.b, &instruction.c}) *id = slots[*id];
        }
        if (!gives_a_value(instruction)) continue;
        int& slot = slots[instruction.to];
        if (slot < 0) {
            if (free.empty()) {
                free.push_back(static_cast<int>(program.sources.size()) + program.registers++);
            }
            slot = free.back();
            free.pop_back();
            held.emplace(last[instruction.to], slot);
        }
        instruction.to = slot;
    }
    for (const Term result : results) program.results.push_back(slots[result.id]);
    return program;
}

}  // namespace terracast::rules
