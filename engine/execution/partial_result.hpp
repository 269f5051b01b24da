// What a part of a job passes on besides its raster bands, such as sums or results at points.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "kernels/core/grid.hpp"

namespace terracast {

/// A view of numbers of one of the types that a checkpoint stores.
using Numbers = std::variant<std::span<const std::int32_t>, std::span<const std::uint32_t>,
                             std::span<const std::int64_t>, std::span<const std::uint64_t>,
                             std::span<const float>, std::span<const double>>;

/// Named arrays of numbers. A checkpoint stores their names and types, so it does not depend on the
/// layout of any struct. Renaming an array changes the checkpoint's format.
class PartialResult {
public:
    struct Array {
        Numbers numbers;
        std::shared_ptr<const void> owner;
    };

    /// add() takes a number, a list of numbers, a window, or a grid, whose cells it shares.
    template <class T>
        requires std::is_arithmetic_v<T>
    void add(const std::string& name, T value) {
        add(name, std::vector{value});
    }
    template <class T>
    void add(const std::string& name, std::vector<T> values) {
        const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
        add(name, Array{std::span(*owner), owner});
    }
    template <class T>
    void add(const std::string& name, std::span<T> values) {
        add(name, std::vector(values.begin(), values.end()));
    }
    template <class T>
    void add(const std::string& name, const Grid<T>& grid) {
        add(name, Array{grid.view().cells(), grid.storage()});
    }
    void add(const std::string& name, Window window);
    void add(const std::string& name, Array array) { arrays_[name] = std::move(array); }

    // The functions below throw if the array is missing, or has another type or size.

    template <class T>
    std::span<const T> list(const std::string& name) const {
        const auto found = arrays_.find(name);
        require(found != arrays_.end() &&
                    std::holds_alternative<std::span<const T>>(found->second.numbers),
                name);
        return std::get<std::span<const T>>(found->second.numbers);
    }
    template <class T>
    std::span<const T> list(const std::string& name, std::size_t size) const {
        require(list<T>(name).size() == size, name);
        return list<T>(name);
    }
    template <class T>
    T value(const std::string& name) const {
        return list<T>(name, 1).front();
    }
    template <class T>
    GridView<const T> grid(const std::string& name, Window shape) const {
        return {list<T>(name, shape.size()).data(), shape.cols, shape.rows};
    }
    Window window(const std::string& name) const;

    /// Returns a list of indices, and throws unless all are below `count`.
    std::span<const int> indices(const std::string& name, std::size_t count) const;

    const std::map<std::string, Array>& arrays() const { return arrays_; }

private:
    static void require(bool holds, const std::string& name);

    std::map<std::string, Array> arrays_;
};

}  // namespace terracast
