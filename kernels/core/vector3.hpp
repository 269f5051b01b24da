#pragma once

namespace terracast {

template <class T>
struct Vector3 {
    T x{};
    T y{};
    T z{};

    constexpr T operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }

    friend constexpr Vector3 operator+(Vector3 a, Vector3 b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z};
    }
    friend constexpr Vector3 operator-(Vector3 a, Vector3 b) {
        return {a.x - b.x, a.y - b.y, a.z - b.z};
    }
    friend constexpr Vector3 operator*(T times, Vector3 a) {
        return {times * a.x, times * a.y, times * a.z};
    }
    friend constexpr T dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
    friend constexpr bool operator==(Vector3, Vector3) = default;
};

}  // namespace terracast
