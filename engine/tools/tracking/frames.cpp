#include "engine/tools/tracking/frames.hpp"

#include "engine/geodesy/seam.hpp"

namespace terracast::tracking {

Frames::Frames(const TrackObjectsOptions& options, const io::InputContext& context)
    : options_(&options), warn_(context.warn) {
    std::string unit;
    for (int raster = 0; raster < std::ssize(options.input); ++raster) {
        const io::ValueReader& reader = open(raster, context.progress);
        context.note_files(reader.files());
        names_.push_back(reader.name());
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

io::ValueReader& Frames::open(int raster, Progress& progress) {
    if (std::exchange(open_raster_, raster) != raster) {
        RasterInput input = options_->input[raster];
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
    if (only > bands)
        throw InputError("`band` is {}, but {} has {}.", only.value_or(0), reader.name(), bands);
    for (int band = only.value_or(1); band <= only.value_or(bands); ++band) {
        const io::BandLabel label = reader.label(band);
        std::optional<double> time;
        if (label.time) {
            time = label.time->start;
        } else if (const std::optional<Time> written = Time::parse(label.description)) {
            time = instant_in_data(*written, *options_);
        }
        // GDAL tags any three or four bands of bytes as colours, so one such raster may be a
        // series.
        if (!only && !time && label.colour == io::Colour::green && options_->input.size() > 1) {
            throw InputError("{} is in colour. Set `band` to the one that shows the objects best.",
                             reader.name());
        }
        if (only || time || label.colour != io::Colour::alpha)
            frames_.push_back({raster, band, time});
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
        for (int frame = 0; frame < count(); ++frame)
            scene_.moments.push_back({frame, frame * *interval});
        return;
    }
    if (const auto timeless = std::ranges::find_if_not(frames_, has_time);
        timeless != frames_.end()) {
        throw InputError(
            "There is no time on {}. Set `interval` to the seconds between frames, or give each "
            "band a "
            "description such as 2024-06-21T12:00Z.",
            name_of(*timeless));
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
