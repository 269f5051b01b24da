#include "engine/tools/tracking/frames.hpp"

#include <map>
#include <regex>

#include "engine/geodesy/seam.hpp"
#include "engine/text.hpp"

namespace terracast::tracking {

namespace {

/// Pads the whole numbers in a path with zeros, so that f2 sorts before f10.
std::string with_padded_numbers(const RasterInput& input) {
    static const std::regex number(R"(\d+(\.\d+)?)");
    static const std::regex padded(R"(0+(\d{20}(\.\d+)?))");
    return std::regex_replace(std::regex_replace(input.path, number, std::string(20, '0') + "$&"),
                              padded, "$1");
}

}  // namespace

Frames::Frames(const TrackObjectsOptions& options, const io::InputContext& context)
    : options_(&options), warn_(context.warn), rasters_(options.input) {
    if (options.interval) put_in_number_order();
    std::string unit;
    for (int raster = 0; raster < std::ssize(rasters_); ++raster) {
        const io::ValueReader& reader = open(raster, context.progress);
        context.note_files(reader.files());
        names_.push_back(reader.name());
        split_into_pages(raster, reader);
        if (raster == 0) take_grid(reader);
        check_grid(reader);
        if (!unit.empty() && !reader.unit().empty() && reader.unit() != unit) {
            throw InputError("{} is in {}, and the frames before it in {}.", reader.name(),
                             reader.unit(), unit);
        }
        if (unit.empty()) unit = reader.unit();
        add_bands(raster, reader);
        context.progress.poll();
    }
    settle_times();
    scene_.check(names_.front());
}

/// Shells and file dialogs list f10 before f2, and nobody means that.
void Frames::put_in_number_order() {
    if (!std::ranges::is_sorted(rasters_, {}, &RasterInput::path) ||
        std::ranges::is_sorted(rasters_, {}, with_padded_numbers)) {
        return;
    }
    std::multimap<std::string, RasterInput> by_number;
    for (const RasterInput& each : rasters_) by_number.emplace(with_padded_numbers(each), each);
    rasters_ = values_of(by_number, [](const auto& each) { return each.second; });
    warn_("The frames are listed by the alphabet, and are taken by the numbers in their names.");
}

void Frames::split_into_pages(int raster, const io::ValueReader& reader) {
    const std::vector<std::string> paths = reader.pages();
    if (paths.size() < 2) return;
    // ImageJ and OME-TIFF state their axes so.
    static const std::regex axis(R"re(\b(channels|slices|frames)=|Size[CZT]="(?!1"))re");
    const std::string about = reader.metadata("TIFFTAG_IMAGEDESCRIPTION");
    if (std::distance(std::sregex_iterator(about.begin(), about.end(), axis), {}) > 1) {
        throw InputError("The pages of {} mix times, channels or depths. Save one series of them.",
                         reader.name());
    }
    std::vector pages(paths.size(), rasters_[raster]);
    for (std::size_t page = 1; page < pages.size(); ++page) pages[page].path = paths[page];
    rasters_.insert(rasters_.begin() + raster + 1, pages.begin() + 1, pages.end());
}

io::ValueReader& Frames::open(int raster, Progress& progress) {
    if (std::exchange(open_raster_, raster) != raster) {
        RasterInput input = rasters_[raster];
        const RasterInput& corrections = options_->corrections;
        input.band = 1;
        if (!corrections.crs.empty()) input.crs = corrections.crs;
        std::ranges::copy(corrections.nodata, std::back_inserter(input.nodata));
        reader_ = std::make_unique<io::ValueReader>(
            io::ValueReader::of_image(input, "input", warn_, progress));
    }
    return *reader_;
}

void Frames::take_grid(const io::ValueReader& reader) {
    grid_ = own_grid_ = reader.georeference();
    if (!grid_.is_placed) grid_ = {grid_.cols, grid_.rows, {0, 1, 0, 0, 0, -1}};
    const std::optional<double> scale =
        scale_of(*options_, grid_.crs, std::sqrt(std::abs(grid_.transform.determinant())));
    if (!scale && own_grid_.is_placed) reader.check_crs(warn_);
    if (!scale && !own_grid_.is_placed) {
        warn_(fmt::format("{} is not georeferenced, so a cell counts as a metre. Set `cell_size`.",
                          reader.name()));
    }
    scale_ = scale.value_or(1);
    scene_ = {grid_.crs, Cartesian(grid_.crs, scale), period_of(grid_)};
    if (scene_.period > 0) grid_.cols = scene_.period;
}

void Frames::check_grid(const io::ValueReader& reader) const {
    const Georeference& other = reader.georeference();
    if (other.is_placed == own_grid_.is_placed && other.window() == own_grid_.window() &&
        (!other.is_placed ||
         ((!other.crs ? !own_grid_.crs : other.crs.same_plane_as(own_grid_.crs)) &&
          own_grid_.place_of(other) == own_grid_.window()))) {
        return;
    }
    const auto described = [](const Georeference& grid) {
        return fmt::format("{} x {} cells, {}", grid.cols, grid.rows,
                           grid.is_placed ? grid.describe() : "with no place");
    };
    throw InputError("All frames must lie on one grid. {} has {}, and {} has {}. Warp them to one.",
                     names_.front(), described(own_grid_), reader.name(), described(other));
}

void Frames::add_bands(int raster, const io::ValueReader& reader) {
    const int bands = reader.band_count();
    const std::optional<int> only = options_->band;
    if (only > bands) {
        throw InputError("`band` is {}, but {} has {}.", only.value_or(0), reader.name(), bands);
    }
    for (int band = only.value_or(1); band <= only.value_or(bands); ++band) {
        const io::BandLabel label = reader.label(band);
        std::optional<double> time;
        if (label.time) {
            time = label.time->start;
        } else if (const std::optional<Time> written = Time::parse(label.description)) {
            time = instant_in_data(*written, *options_);
        }
        if (const std::string units = time ? "" : reader.metadata("time#units"); !units.empty()) {
            unread_axis_ = fmt::format(
                " Its axis is in '{}', and must be of the Gregorian calendar, from 1583 on.",
                trimmed(units + " " + reader.metadata("#calendar")));
        }
        // GDAL tags any three or four bands of bytes as colours, so one such raster may be a
        // series.
        if (!only && !time && label.colour == io::Colour::green && rasters_.size() > 1) {
            throw InputError("{} is in colour. Set `band` to the one that shows the objects best.",
                             reader.name());
        }
        if (only || time || label.colour != io::Colour::alpha) {
            frames_.push_back({raster, band, time});
        }
    }
}

std::string Frames::name_of(const Frame& frame) const {
    return fmt::format("band {} of {}", frame.band, names_[frame.raster]);
}

void Frames::settle_times() {
    const auto has_time = [](const Frame& frame) { return frame.time.has_value(); };
    if (const std::optional<double> interval = options_->interval) {
        if (std::ranges::any_of(frames_, has_time)) {
            warn_(
                "The frames carry times, and `interval` replaces them. They are taken in the order "
                "given.");
        }
        scene_.start = start_of_series(options_->start, options_->utc_offset);
        for (int frame = 0; frame < count(); ++frame) {
            scene_.moments.push_back({frame, frame * *interval});
        }
        return;
    }
    if (const auto timeless = std::ranges::find_if_not(frames_, has_time);
        timeless != frames_.end()) {
        throw InputError(
            "There is no time on {}.{} Set `interval` to the seconds between frames, or give each "
            "band a description such as 2024-06-21T12:00Z.",
            name_of(*timeless), unread_axis_);
    }
    std::ranges::stable_sort(frames_, {}, &Frame::time);
    if (const auto twin = std::ranges::adjacent_find(frames_, {}, &Frame::time);
        twin != frames_.end()) {
        throw InputError(
            "The time {} is on both {} and {}. Give each time once, and one variable at one level.",
            Zone{}.text_at(twin->time.value_or(0)), name_of(twin[0]), name_of(twin[1]));
    }
    for (int number = 0; const Frame& frame : frames_) {
        if (number == 0) scene_.start = frame.time.value_or(0);
        scene_.moments.push_back({number++, frame.time.value_or(0) - scene_.start});
    }
}

void Frames::read(Span frames, Window window, float* first, Progress& progress) {
    while (frames.size() > 0) {
        const int raster = frames_[frames.first].raster;
        std::vector<int> bands;
        for (; frames.size() > 0 && frames_[frames.first].raster == raster; ++frames.first) {
            bands.push_back(frames_[frames.first].band);
        }
        open(raster, progress).read_bands(bands, window, first, warn_, progress);
        first += std::ssize(bands) * window.size();
    }
}

}  // namespace terracast::tracking
