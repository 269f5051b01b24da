#pragma once

#include <gdal.h>

#include <algorithm>
#include <mutex>

namespace terracast::io {

/// Limits GDAL's block cache while any instance exists, to the size that the first one asked for.
/// Otherwise copying a raster fills a twentieth of the machine's RAM.
class SmallCache {
public:
    explicit SmallCache(GIntBig bytes) {
        const std::scoped_lock lock(shared().mutex);
        if (shared().users++ > 0) return;
        shared().usual = GDALGetCacheMax64();
        GDALSetCacheMax64(std::min(bytes, shared().usual));
    }
    SmallCache(const SmallCache&) = delete;
    SmallCache& operator=(const SmallCache&) = delete;
    SmallCache(SmallCache&&) = delete;
    SmallCache& operator=(SmallCache&&) = delete;

    ~SmallCache() {
        const std::scoped_lock lock(shared().mutex);
        if (--shared().users == 0) GDALSetCacheMax64(shared().usual);
    }

private:
    struct Shared {
        std::mutex mutex;
        int users = 0;
        GIntBig usual = 0;
    };

    static Shared& shared() {
        static Shared state;
        return state;
    }
};

}  // namespace terracast::io
