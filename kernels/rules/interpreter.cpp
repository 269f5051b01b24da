#include "kernels/rules/interpreter.hpp"

#include <numeric>

#include "kernels/core/edges.hpp"

namespace terracast::kernels::rules {

namespace {

void number_cols(double* cols, Block block, int period) {
    int col = stand_in(block.first.col, period, Edge::wrap);
    for (int done = 0; done < block.count; col = 0) {
        const int count = std::min(block.count - done, period - col);
        for (int index = 0; index < count; ++index) cols[done + index] = col + index;
        done += count;
    }
}

}  // namespace

Interpreter::Interpreter(const Program& program)
    : program_(&program),
      storage_(
          block_cells,
          static_cast<int>(std::ssize(program.sources) + program.registers -
                           std::ranges::count(program.sources, Source::Kind::plane, &Source::kind)),
          0) {
    int row = 0;
    for (int slot = 0; const Source& source : program.sources) {
        rows_.push_back(source.kind == Source::Kind::plane ? nullptr : storage_.view().row(row++));
        if (source.kind == Source::Kind::constant) {
            std::fill_n(rows_.back(), block_cells, source.constant);
        } else {
            varying_.push_back(slot);
        }
        ++slot;
    }
    while (row < storage_.rows()) rows_.push_back(storage_.view().row(row++));
    slots_.assign(rows_.begin(), rows_.end());
}

void Interpreter::run(const Bindings& bindings, Block block, Progress& progress) {
    const PlaneShape& shape = bindings.shape;
    const std::ptrdiff_t here = shape.index_of(block.first, block.layer);
    const std::ptrdiff_t stride = shape.stride();
    const std::ptrdiff_t layer_stride = shape.layer_stride();
    const int shift = program_->is_hexagonal ? block.first.row & 1 : 0;
    for (const int slot : varying_) {
        const Source& source = program_->sources[slot];
        const auto everywhere = [&](double value) {
            if (*rows_[slot] != value) std::fill_n(rows_[slot], block_cells, value);
        };
        switch (const auto [row, col, layer] = source.offset; source.kind) {
            case Source::Kind::plane:
                slots_[slot] = bindings.planes[source.index].data() +
                               (here + layer * layer_stride + row * stride + col + (row & shift));
                break;
            case Source::Kind::col:
                number_cols(rows_[slot], block, bindings.raster.cols);
                break;
            case Source::Kind::row:
                everywhere(stand_in(block.first.row, bindings.raster.rows, Edge::wrap));
                break;
            case Source::Kind::layer:
                everywhere(block.layer);
                break;
            case Source::Kind::step:
                everywhere(bindings.step);
                break;
            case Source::Kind::key:
                everywhere(bindings.key);
                break;
            default:
                everywhere(bindings.totals[source.index]);
        }
    }
    execute(program_->instructions, slots_.data(), rows_.data(), block.count, progress);
}

}  // namespace terracast::kernels::rules
