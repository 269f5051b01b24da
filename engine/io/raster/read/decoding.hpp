#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "engine/io/raster/read/raster_source.hpp"

namespace terracast::io {

/// How a band's stored numbers become values.
class Decoding {
public:
    explicit Decoding(const RasterSource& source) : Decoding(source, source.band()) {}
    Decoding(const RasterSource& source, GDALRasterBand& band)
        : voids_(source.nodata(band)), scale_(band.GetScale()), offset_(band.GetOffset()) {
        if (band.GetRasterDataType() != GDT_Float32) return;
        for (ValueRange& range : voids_) {
            for (double* const limit : {&range.low, &range.high}) {
                if (std::abs(*limit) < 3.5e38) *limit = static_cast<float>(*limit);
            }
        }
    }

    bool keeps_integers() const { return voids_.empty() && scale_ == 1 && offset_ == 0; }

    /// Turns voids into NaN, in place, and writes the values to `to`, which may be the same cells.
    template <class T>
    void apply(std::span<double> stored, T* to) const {
        constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
        for (const auto [low, high] : voids_) {
            for (double& value : stored) {
                value = std::max(low, std::min(value, high)) == value ? unknown : value;
            }
        }
        // Zero times an infinity is NaN too.
        std::ranges::transform(stored, to, [scale = scale_, offset = offset_](double value) {
            return static_cast<T>(value * scale + offset + 0 * value);
        });
    }

private:
    std::vector<ValueRange> voids_;
    double scale_;
    double offset_;
};

}  // namespace terracast::io
