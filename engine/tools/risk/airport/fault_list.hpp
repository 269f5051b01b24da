// Gathers the faults of many rows, so that one run names them all.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/errors.hpp"

namespace terracast::risk {

class FaultList {
public:
    /// Adds a whole message.
    void add(std::string message) { faults_.push_back({std::move(message)}); }

    /// Adds a fault of a row. Rows of one table with the same `why` share a message.
    void add(const std::string& table, int row, const std::string& why);

    /// Returns a message for each fault, in the order in which they were added.
    std::vector<std::string> messages() const;

    /// Throws one InputError with a line for each fault, if there are any.
    void throw_if_any() const;

private:
    struct Fault {
        std::string message;
        std::vector<int> rows;
    };

    std::vector<Fault> faults_;
    std::map<std::pair<std::string, std::string>, std::size_t> indices_;
};

}  // namespace terracast::risk
