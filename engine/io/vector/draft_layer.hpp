// A vector dataset that is made in memory, so that Terracast, not GDAL, writes to the disk.
#pragma once

#include <future>
#include <memory>

#include "engine/io/files/staged_file.hpp"
#include "engine/io/gdal.hpp"

namespace terracast::io {

/// An in-memory dataset that closes on its own thread, since a spreadsheet takes seconds to close,
/// even when abandoned, and GDAL cannot be stopped. After a cancel, the thread is awaited only when
/// the program ends.
class DraftLayer {
public:
    DraftLayer(const char* driver, const std::string& destination);
    ~DraftLayer();
    DraftLayer(const DraftLayer&) = delete;
    DraftLayer& operator=(const DraftLayer&) = delete;
    DraftLayer(DraftLayer&&) = delete;
    DraftLayer& operator=(DraftLayer&&) = delete;

    /// The dataset, or null if GDAL could not create it.
    GDALDataset* dataset() const { return dataset_.get(); }

    /// Closes the dataset, and copies it to `file`.
    void save_as(const StagedFile& file, Progress& progress);

private:
    void begin_closing();

    std::shared_ptr<const StagedFile> file_;
    GDALDatasetUniquePtr dataset_;
    std::future<void> closing_;
};

}  // namespace terracast::io
