#include "engine/catalogue/parameter.hpp"

#include "engine/errors.hpp"

namespace terracast {

void Parameter::assign(const Argument& argument) const {
    try {
        value.set(argument);
    } catch (const InputError& error) {
        throw InputError("`{}` {}.", key, error.what());
    }
}

void Parameter::validate() const {
    try {
        if (std::holds_alternative<std::monostate>(value.get())) {
            if (presence == Presence::required) throw InputError("is required");
        } else if (value.check) {
            value.check();
        }
    } catch (const InputError& error) {
        throw InputError("`{}` {}.", key, error.what());
    }
}

Value unless_empty(std::string text) { return text.empty() ? Value() : Value(std::move(text)); }

std::string to_text(const Value& value) {
    return std::visit(
        []<class T>(const T& held) -> std::string {
            if constexpr (std::is_same_v<T, std::monostate>) {
                return {};
            } else {
                return fmt::format("{}", held);
            }
        },
        value);
}

}  // namespace terracast
