// An array on a device that can grow.
#pragma once

#include <utility>
#include <vector>

#include "kernels/core/mirror.hpp"

namespace terracast::kernels {

template <class T>
class DeviceArray {
public:
    explicit DeviceArray(Device device) : device_(device) {}

    T* data() const { return static_cast<T*>(storage_.get()); }
    std::size_t size() const { return size_; }
    std::size_t bytes() const { return sizeof(T) * size_; }

    /// Grows to `size` if it is smaller. New elements have all bits 0.
    void grow_to(std::size_t size) {
        if (size <= size_) return;
        const std::shared_ptr<void> old =
            std::exchange(storage_, allocate_on(device_, sizeof(T) * size));
        copy(data(), old.get(), size_);
        clear_on(device_, data() + size_, sizeof(T) * (size - size_));
        size_ = size;
    }

    void clear() { clear_on(device_, data(), bytes()); }

    std::vector<T> read(std::size_t first, std::size_t count) const {
        std::vector<T> values(count);
        copy(values.data(), data() + first, count);
        return values;
    }
    std::vector<T> read() const { return read(0, size_); }

    void write(std::span<const T> values, std::size_t first = 0) {
        grow_to(first + values.size());
        copy(data() + first, values.data(), values.size());
    }

private:
    void copy(void* to, const void* from, std::size_t count) const {
        if (count == 0) return;
        if (device_.gpu) return cuda::copy(to, from, sizeof(T) * count);
        std::copy_n(static_cast<const T*>(from), count, static_cast<T*>(to));
    }

    Device device_;
    std::shared_ptr<void> storage_;
    std::size_t size_ = 0;
};

}  // namespace terracast::kernels
