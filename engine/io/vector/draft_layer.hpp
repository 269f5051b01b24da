// A vector dataset that is made in memory, so that only we write to the disk.
#pragma once

#include <future>
#include <memory>

#include "engine/io/files/staged_file.hpp"
#include "engine/io/gdal.hpp"

namespace terracast::io {

/// A spreadsheet takes seconds to close, even one that is given up, and GDAL cannot be stopped. So
/// it closes on a thread of its own, which after a cancel is awaited only when the program ends.
class DraftLayer {
public:
    DraftLayer(const char* driver, const std::string& destination);
    ~DraftLayer();
    DraftLayer(const DraftLayer&) = delete;
    DraftLayer& operator=(const DraftLayer&) = delete;
    DraftLayer(DraftLayer&&) = delete;
    DraftLayer& operator=(DraftLayer&&) = delete;

    /// Null if GDAL could not make it.
    GDALDataset* dataset() const { return dataset_.get(); }

    /// Closes it, and copies it to that file.
    void save_as(const StagedFile& file, Progress& progress);

private:
    void begin_closing();

    std::shared_ptr<const StagedFile> file_;
    GDALDatasetUniquePtr dataset_;
    std::future<void> closing_;
};

}  // namespace terracast::io
