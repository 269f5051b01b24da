#include "engine/io/vector/draft_layer.hpp"

#include <tbb/concurrent_vector.h>

#include "engine/awaited.hpp"
#include "engine/io/files/overwrite.hpp"
#include "engine/io/files/paths.hpp"

namespace terracast::io {

DraftLayer::DraftLayer(const char* driver, const std::string& destination)
    : file_(std::make_shared<StagedFile>(joined("/vsimem", CPLGetFilename(destination.c_str())))),
      dataset_(driver_named(driver).Create(file_->path().c_str(), 0, 0, 0, GDT_Unknown, nullptr)) {}

DraftLayer::~DraftLayer() {
    static tbb::concurrent_vector<std::future<void>> given_up;
    if (dataset_) begin_closing();
    if (closing_.valid()) given_up.push_back(std::move(closing_));
}

void DraftLayer::begin_closing() {
    const auto close = [](GDALDatasetUniquePtr dataset, std::shared_ptr<const StagedFile> file) {
        const GdalScope gdal;
        const std::string name = CPLGetFilename(file->destination().c_str());
        dataset.reset();
        file.reset();
        if (!gdal.failed()) return;
        throw std::runtime_error(fmt::format("Writing '{}' failed: {}", name, gdal.error()));
    };
    // The default launch policy defers the call only if no thread can be started.
    closing_ = std::async(close, std::move(dataset_), file_);
}

void DraftLayer::save_as(const StagedFile& file, Progress& progress) {
    begin_closing();
    awaited(closing_, progress);
    const std::string extension = extension_of(file.destination());
    if (extension == "xlsx" || extension == "ods") mark_workbook(file_->path());
    file.copy_from(*file_);
}

}  // namespace terracast::io
