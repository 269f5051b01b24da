#include "kernels/rules/lattice.hpp"

#include "kernels/core/edges.hpp"
#include "kernels/core/mirror.hpp"

namespace terracast::kernels::rules {

namespace {

/// How many patches of `side` cells a reach spans. Around a torus it may also cross the last patch,
/// which can be one cell wide.
int patches_within(int reach, int side, int index, int count, bool wraps) {
    const int spanned = divide_up(reach, side);
    const bool is_near_seam = index < spanned || index + spanned >= count - 1;
    return spanned + (wraps && reach > 1 && is_near_seam ? 1 : 0);
}

}  // namespace

Lattice::Lattice(const Rule& rule, const Domain& domain, Shares shares,
                 std::span<const Plane> givens, Device device)
    : shape_(domain.shape_for(rule)),
      wrap_(domain.wrap),
      device_(device),
      shares_(std::move(shares)),
      spares_(rule.planes),
      storage_of_changes_(allocate_on(device, sizeof(double) * patches().size())),
      changes_{static_cast<double*>(storage_of_changes_.get()), patches().per_row(),
               divide_up(shape_.cells.rows, patch_rows)} {
    for (const Plane& given : givens) {
        planes_.push_back(given ? given.on(device) : Plane(shape_, device));
        if (!given) planes_.back().fill_with_nodata();
    }
    for (const int state : rule.states) spares_[state] = Plane(shape_, device);
}

Cell Lattice::patches_in_reach() const {
    return {patches_within(shape_.halo.col, patch_cols, 0, 1, wrap_ != Wrap::none),
            patches_within(shape_.halo.row, patch_rows, 0, 1, wrap_ == Wrap::all)};
}

Span Lattice::own_patches() const {
    const auto [first, end] = shares_.patches_of(shares_.rank());
    return {first * changes_.cols, end * changes_.cols};
}

void Lattice::flip(std::span<const int> planes) {
    for (const int index : planes) {
        if (spares_[index]) std::swap(planes_[index], spares_[index]);
    }
}

bool Lattice::has_changed_near(int patch, std::int64_t since) const {
    const int cols = changes_.cols;
    const int rows = changes_.rows;
    const Cell here{patch % cols, patch / cols};
    const Window nearby = Window::of(here).grown(
        Cell{patches_within(shape_.halo.col, patch_cols, here.col, cols, wrap_ != Wrap::none),
             patches_within(shape_.halo.row, patch_rows, here.row, rows, wrap_ == Wrap::all)});
    for (int row = nearby.row; row < nearby.end_row(); ++row) {
        for (int col = nearby.col; col < nearby.end_col(); ++col) {
            const Cell other{stand_in(col, cols, wrap_ != Wrap::none ? Edge::wrap : Edge::nearest),
                             stand_in(row, rows, wrap_ == Wrap::all ? Edge::wrap : Edge::nearest)};
            if (changes_[other] >= static_cast<double>(since)) return true;
        }
    }
    return false;
}

void Lattice::pass(int from, int to, GridView<double> cells, Progress& progress) {
    if (shares_.rank() != from && shares_.rank() != to) return;
    Grid<double> staged = device_.gpu ? Grid<double>(cells.cols, cells.rows) : Grid<double>();
    const GridView<double> on_host = device_.gpu ? staged.view() : cells;
    if (shares_.rank() == from) {
        if (device_.gpu) copy_from(device_, cells.data, cells.cols, on_host);
        shares_.communicator().send(to, on_host);
    } else {
        shares_.communicator().receive(from, on_host, progress);
        if (device_.gpu) copy_to(device_, cells.data, cells.cols, on_host);
    }
}

void Lattice::pass(int from, int to, Span rows, int plane, int layer, Progress& progress) {
    const int at_a_time = divide_up(1 << 24, shape_.stride());
    for (int row = rows.first; row < rows.end && from != to; row += at_a_time) {
        const int count = std::min(at_a_time, rows.end - row);
        pass(from, to, planes_[plane].rows(shape_.cells.row + row, count, layer), progress);
    }
}

void Lattice::share(std::span<const int> planes, Progress& progress) {
    const int count = shares_.count();
    const int depth = shape_.halo.row;
    const auto pass_side = [&](int from, int to, bool is_top) {
        if (shares_.rank() != from && shares_.rank() != to) return;
        const auto side_of = [&](Span all, int deep) {
            return overlap(
                all, is_top ? Span{all.first, all.first + deep} : Span{all.end - deep, all.end});
        };
        for (const int plane : planes) {
            for (int layer = 0; layer < shape_.layers; ++layer) {
                pass(from, to, side_of(shares_.rows_of(from), depth), plane, layer, progress);
            }
        }
        const Span nearby = side_of(shares_.patches_of(from), divide_up(depth, patch_rows) + 1);
        pass(from, to, {changes_.row(nearby.first), changes_.cols, nearby.size()}, progress);
    };
    // Even borders go first, so that no rank waits for a chain of others.
    const int borders = count == 1 || depth == 0 ? 0 : count - (wrap_ == Wrap::all ? 0 : 1);
    for (const int first : {0, 1}) {
        for (int above = first; above < borders; above += 2) {
            pass_side(above, (above + 1) % count, false);
            pass_side((above + 1) % count, above, true);
        }
    }
    if (wrap_ == Wrap::none) return;
    for (const int plane : planes) planes_[plane].wrap_around(wrap_ == Wrap::all);
}

void Lattice::restart(std::span<const int> planes, std::int64_t time, Progress& progress) {
    fill_with(device_, changes_.cells(), static_cast<double>(time));
    share(planes, progress);
    for (const int index : planes) {
        if (spares_[index]) planes_[index].copy_to(spares_[index]);
        progress.poll();
    }
}

void Lattice::move_to(const Shares& shares, std::span<const int> planes, Progress& progress) {
    for (int from = 0; from < shares.count(); ++from) {
        for (int to = 0; to < shares.count(); ++to) {
            const Span rows = overlap(shares_.rows_of(from), shares.rows_of(to));
            for (const int plane : planes) {
                for (int layer = 0; layer < shape_.layers; ++layer) {
                    pass(from, to, rows, plane, layer, progress);
                }
            }
        }
    }
    shares_ = shares;
}

Grid<double> Lattice::gather(int plane, int layer, Progress& progress) {
    for (int rank = 1; rank < shares_.count(); ++rank) {
        pass(rank, 0, shares_.rows_of(rank), plane, layer, progress);
    }
    if (shares_.rank() != 0) return {};
    const Window cells = shape_.cells;
    Grid<double> values(cells.cols, cells.rows);
    copy_from(device_, planes_[plane].at({cells.col, cells.row}, layer), shape_.stride(),
              values.view());
    return values;
}

void Lattice::scatter(int plane, int layer, GridView<const double> values, Progress& progress) {
    const Window cells = shape_.cells;
    if (shares_.rank() == 0) {
        copy_to(device_, planes_[plane].at({cells.col, cells.row}, layer), shape_.stride(), values);
    }
    for (int rank = 1; rank < shares_.count(); ++rank) {
        pass(0, rank, shares_.rows_of(rank), plane, layer, progress);
    }
}

}  // namespace terracast::kernels::rules
