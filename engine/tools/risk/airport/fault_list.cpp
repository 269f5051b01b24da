#include "engine/tools/risk/airport/fault_list.hpp"

#include <fmt/ranges.h>
#include <span>

namespace terracast::risk {

void FaultList::add(const std::string& table, int row, const std::string& why) {
    const auto [known, is_new] = indices_.try_emplace({table, why}, faults_.size());
    if (is_new) add(fmt::format("{}, row {}: {}.", table, row, why));
    std::vector<int>& rows = faults_[known->second].rows;
    if (rows.empty() || rows.back() != row) rows.push_back(row);
}

std::vector<std::string> FaultList::messages() const {
    constexpr std::size_t most_rows = 20;
    std::vector<std::string> texts;
    for (const auto& [message, rows] : faults_) {
        std::string& text = texts.emplace_back(message);
        if (rows.size() < 2) continue;
        const auto named = std::span(rows).subspan(1, std::min(rows.size() - 1, most_rows));
        const std::size_t rest = rows.size() - 1 - named.size();
        text +=
            fmt::format(" The same holds for row{} {}{}.", named.size() > 1 ? "s" : "",
                        fmt::join(named, ", "), rest > 0 ? fmt::format(" and {} more", rest) : "");
    }
    return texts;
}

void FaultList::throw_if_any() const {
    constexpr std::size_t most = 500;
    std::vector<std::string> lines = messages();
    if (lines.empty()) return;
    if (lines.size() == 1) throw InputError("{}", lines.front());
    const std::string which = lines.size() > most ? fmt::format(". The first {}", most) : "";
    lines.resize(std::min(lines.size(), most));
    throw InputError("The traffic has {} faults{}:\n{}", faults_.size(), which,
                     fmt::join(lines, "\n"));
}

}  // namespace terracast::risk
