// Serialises values, for another process or a later run of the same build.
#pragma once

#include <cstring>
#include <ranges>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/core/grid.hpp"

namespace terracast {

/// A buffer of serialised values. Take them in the order that they were added, and as
/// the same types.
class Packet {
public:
    Packet() = default;
    explicit Packet(std::string bytes) : bytes_(std::move(bytes)) {}

    template <class... Values>
    static Packet of(const Values&... values) {
        Packet packet;
        (packet.add(values), ...);
        return packet;
    }

    /// Appends a trivially copyable value, or a contiguous range of them.
    template <class T>
    void add(const T& value) {
        if constexpr (std::ranges::contiguous_range<T>) {
            add(std::uint64_t{std::size(value)});
            append(std::data(value), std::size(value));
        } else {
            append(&value, 1);
        }
    }

    template <class T>
    void add(GridView<T> grid) {
        add(grid.window());
        append(grid.data, grid.size());
    }

    template <class T>
    T take() {
        T value{};
        copy_next(&value, 1);
        return value;
    }

    template <class T>
    std::vector<T> take_list() {
        std::vector<T> list(available<T>(take<std::uint64_t>()));
        copy_next(list.data(), list.size());
        return list;
    }

    template <class T>
    Grid<T> take_grid() {
        const auto shape = take<Window>();
        if (available<T>(shape.size()) == 0) return {};
        Grid<T> grid(shape.cols, shape.rows);
        copy_next(grid.view().data, grid.view().size());
        return grid;
    }

    /// Reads a list of indices and then a list of values, and stores each value at its
    /// index in `all`.
    template <class T>
    void take_into(std::span<T> all) {
        const auto indices = take_list<int>();
        const auto values = take_list<T>();
        for (std::size_t next = 0; next < indices.size(); ++next) {
            all[indices[next]] = values.at(next);
        }
    }

    const std::string& bytes() const { return bytes_; }

private:
    template <class T>
    void append(const T* first, std::size_t count) {
        static_assert(std::is_trivially_copyable_v<T>);
        bytes_.append(reinterpret_cast<const char*>(first), sizeof(T) * count);
    }

    template <class T>
    std::size_t available(std::size_t count) const {
        if (count <= (bytes_.size() - taken_) / sizeof(T)) return count;
        throw std::runtime_error("A part's results are damaged. Delete any checkpoint.");
    }

    template <class T>
    void copy_next(T* first, std::size_t count) {
        if (available<T>(count) > 0) std::memcpy(first, bytes_.data() + taken_, sizeof(T) * count);
        taken_ += sizeof(T) * count;
    }

    std::string bytes_;
    std::size_t taken_ = 0;
};

}  // namespace terracast
