// Flight routes, as their layer gives them.
#pragma once

#include <map>

#include "engine/tools/risk/airport/airport.hpp"

namespace terracast::risk {

/// Points closer together than this many metres count as the same point.
inline constexpr double slack = 0.01;

struct Route {
    std::string name;
    int row = 0;
    std::vector<kernels::Leg> legs;
    /// Why `legs` is empty, if it is. That is an error only if traffic takes the route.
    std::string fault;
};

class Routes {
public:
    /// Reads the routes from `source`. There are none if it is empty.
    Routes(const std::string& source, const Airport& airport, const io::InputContext& context);

    bool are_given() const { return are_given_; }
    std::vector<std::string> names() const;

    /// Returns the route of that name for that runway, or null if there is none.
    const Route* find(const std::string& name, const Runway& runway) const;

private:
    /// The routes, keyed by key_of() their name and of their runway's name.
    std::map<std::pair<std::string, std::string>, Route> routes_;
    bool are_given_ = false;
};

}  // namespace terracast::risk
