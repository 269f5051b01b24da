// Flight routes, as their layer gives them.
#pragma once

#include <map>

#include "engine/tools/risk/airport/airport.hpp"

namespace terracast::risk {

/// Metres. Places that are nearer are one.
inline constexpr double hair = 0.01;

struct Route {
    std::string name;
    int row = 0;
    std::vector<kernels::Leg> legs;
    std::string fault;  ///< Why it has none. That is an error only if traffic takes the route.
};

class Routes {
public:
    /// There are none if `source` is empty.
    Routes(const std::string& source, const Airport& airport, const io::TableContext& context);

    const std::vector<std::string>& files() const { return files_; }
    std::vector<std::string> names() const;

    /// Null if there is none of that name for that runway.
    const Route* find(const std::string& name, const Runway& runway) const;

private:
    /// By the keys of their name and their runway.
    std::map<std::pair<std::string, std::string>, Route> routes_;
    std::vector<std::string> files_;
};

}  // namespace terracast::risk
