#include "kernels/rules/ptx.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstddef>
#include <set>

#include "kernels/rules/ptx_operations.hpp"

namespace terracast::kernels::rules {

namespace {

// The kernel around the program. `%name` holds the member of PtxArguments that has that name.
constexpr std::string_view start_of_kernel = R"(
    // The block's patch and layer
    mov.u32 %i, %ctaid.x;
    add.s32 %i, %i, %first_block;
    div.u32 %patch, %i, %layers;
    rem.u32 %layer, %i, %layers;
    div.u32 %patch_row, %patch, %patches_col;
    rem.u32 %patch_col, %patch, %patches_col;
    mov.u32 %col, %tid.x;
    mov.u32 %row, %tid.y;
    mad.lo.s32 %thread, %row, {patch_cols}, %col;

    // Each of the first threads looks at one patch nearby.
    setp.eq.u64 %p, %changes, 0;
    @%p bra.uni AWAKE;
    mad.lo.s32 %j, %nearby_col, 2, 1;
    rem.u32 %i, %thread, %j;
    div.u32 %j, %thread, %j;
    add.s32 %k, %nearby_row, %nearby_row;
    setp.le.s32 %p, %j, %k;
    @!%p bra LOOKED;
    sub.s32 %k, %patches_col, 1;
    mad.lo.s32 %i, %k, %nearby_col, %i;
    add.s32 %i, %i, %patch_col;
    rem.u32 %i, %i, %patches_col;
    sub.s32 %k, %patches_row, 1;
    mad.lo.s32 %j, %k, %nearby_row, %j;
    add.s32 %j, %j, %patch_row;
    rem.u32 %j, %j, %patches_row;
    mad.lo.s32 %i, %j, %patches_col, %i;
    mad.wide.s32 %address, %i, 8, %changes;
    ld.volatile.global.f64 %x, [%address];
    setp.ge.f64 %p, %x, %since;
LOOKED:
    bar.red.or.pred %p, 0, %p;
    @!%p ret;

AWAKE:
    mov.pred %wakes, 0;
    mov.pred %stays_busy, 0;
    mad.lo.s32 %col, %patch_col, {patch_cols}, %col;
    mad.lo.s32 %row, %patch_row, {patch_rows}, %row;
    mad.lo.s32 %end_row, %patch_row, {patch_rows}, {patch_rows};
    min.s32 %end_row, %end_row, %cells_rows;
    setp.ge.s32 %p, %col, %cells_cols;
    setp.ge.or.s32 %p, %row, %end_row, %p;
    @%p bra DONE;
ROW:
    .pragma "nounroll";
    // The cell's distance in bytes from the first, in a plane and in a result
    cvt.s64.s32 %u, %layer;
    mul.lo.s64 %u, %u, %layer_stride;
    mad.wide.s32 %u, %col, 8, %u;
    cvt.s64.s32 %v, %row;
    mad.lo.s64 %here, %v, %row_stride, %u;
    mad.lo.s64 %here_in_result, %v, %result_stride, %u;
    // Odd rows of hexagons lie half a cell east.
    add.s32 %i, %row, %cells_row;
    and.b32 %i, %i, 1;
    mad.wide.s32 %here_shifted, %i, 8, %here;
)";

constexpr std::string_view next_row = R"(
    add.s32 %row, %row, {rows_at_once};
    setp.lt.s32 %p, %row, %end_row;
    @%p bra ROW;
DONE:
)";

constexpr std::string_view note_changes = R"(
    bar.red.or.pred %wakes, 0, %wakes;
    bar.red.or.pred %stays_busy, 0, %stays_busy;
    setp.ne.s32 %p, %thread, 0;
    @%p ret;
    mad.wide.s32 %address, %patch, 8, %woken;
    @%wakes st.volatile.global.f64 [%address], %time;
    @%stays_busy st.volatile.global.f64 [%busy], %time;
)";

struct Member {
    std::string_view name;
    std::string_view type;
    std::size_t offset;
};

constexpr std::array members{
    Member{"first_block", "s32", offsetof(PtxArguments, first_block)},
    Member{"layers", "s32", offsetof(PtxArguments, layers)},
    Member{"cells_col", "s32", offsetof(PtxArguments, cells.col)},
    Member{"cells_row", "s32", offsetof(PtxArguments, cells.row)},
    Member{"cells_cols", "s32", offsetof(PtxArguments, cells.cols)},
    Member{"cells_rows", "s32", offsetof(PtxArguments, cells.rows)},
    Member{"raster_size_col", "s32", offsetof(PtxArguments, raster_size.col)},
    Member{"raster_size_row", "s32", offsetof(PtxArguments, raster_size.row)},
    Member{"patches_col", "s32", offsetof(PtxArguments, patches.col)},
    Member{"patches_row", "s32", offsetof(PtxArguments, patches.row)},
    Member{"nearby_col", "s32", offsetof(PtxArguments, nearby.col)},
    Member{"nearby_row", "s32", offsetof(PtxArguments, nearby.row)},
    Member{"changes", "u64", offsetof(PtxArguments, changes)},
    Member{"since", "f64", offsetof(PtxArguments, since)},
    Member{"woken", "u64", offsetof(PtxArguments, woken)},
    Member{"busy", "u64", offsetof(PtxArguments, busy)},
    Member{"time", "f64", offsetof(PtxArguments, time)},
    Member{"step", "f64", offsetof(PtxArguments, step)},
    Member{"key", "f64", offsetof(PtxArguments, key)},
    Member{"row_stride", "s64", offsetof(PtxArguments, row_stride)},
    Member{"layer_stride", "s64", offsetof(PtxArguments, layer_stride)},
    Member{"result_stride", "s64", offsetof(PtxArguments, result_stride)},
};

class Printer {
public:
    explicit Printer(const Program& program)
        : program_(&program),
          arguments_(arguments_of(program)),
          is_loaded_(program.sources.size()) {}

    std::string kernel(std::span<const Use> uses) && {
        declare();
        print(start_of_kernel, fmt::arg("patch_cols", patch_cols),
              fmt::arg("patch_rows", patch_rows));
        for (int index = 0; const Instruction& instruction : program_->instructions) {
            translate(instruction, index++);
        }
        for (std::size_t index = 0; index < uses.size(); ++index) use_result(index, uses[index]);
        print(next_row, fmt::arg("rows_at_once", ptx_threads.y));
        if (std::ranges::count(uses, Use::store) < std::ssize(uses)) text_ += note_changes;
        return std::move(text_) + "    ret;\n}\n";
    }

private:
    template <class... Values>
    void print(std::string_view format, Values&&... values) {
        fmt::format_to(std::back_inserter(text_), fmt::runtime(format),
                       std::forward<Values>(values)...);
        text_ += '\n';
    }

    static std::size_t offset_of(std::size_t argument) {
        return sizeof(PtxArguments) + 8 * argument;
    }

    void declare() {
        print(R"(.version 6.0
.target sm_60
.address_size 64
.visible .entry rule(.param .align 8 .b8 arguments[{}]) .maxntid {}, {} {{
    .reg .pred %p, %q, %wakes, %stays_busy;
    .reg .s32 %i, %j, %k, %thread, %patch, %patch_col, %patch_row, %layer, %col, %row, %end_row;
    .reg .s32 %round<{}>;
    .reg .b64 %u, %v, %w, %address, %here, %here_shifted, %here_in_result;
    .reg .f64 %x, %slot<{}>;)",
              ptx_argument_bytes(*program_), ptx_threads.x, ptx_threads.y,
              program_->instructions.size() + 1,
              program_->sources.size() + program_->registers + 1);
        for (const auto& [name, type, offset] : members) {
            print("    .reg .{1} %{0};\n    ld.param.{1} %{0}, [arguments + {2}];", name, type,
                  offset);
        }
    }

    /// Gives a source its value where it is first needed, so that it holds a register no longer.
    void load(int slot) {
        if (slot >= std::ssize(is_loaded_) || is_loaded_[slot]) return;
        is_loaded_[slot] = true;
        const Source& source = program_->sources[slot];
        const auto argument = [&] {
            return offset_of(std::ranges::find(arguments_, Argument{source.kind, source.index}) -
                             arguments_.begin());
        };
        switch (const auto [row, col, layer] = source.offset; source.kind) {
            case Source::Kind::constant:
                return print("    mov.f64 %slot{}, 0d{:016X};", slot,
                             std::bit_cast<std::uint64_t>(source.constant));
            case Source::Kind::plane:
                return print(R"(    ld.param.u64 %address, [arguments + {}];
    add.s64 %address, %address, {};
    mad.lo.s64 %address, %layer_stride, {}, %address;
    mad.lo.s64 %address, %row_stride, {}, %address;
    ld.global.nc.f64 %slot{}, [%address + {}];)",
                             argument(),
                             program_->is_hexagonal && row % 2 != 0 ? "%here_shifted" : "%here",
                             layer, row, slot, 8 * col);
            case Source::Kind::col:
            case Source::Kind::row:
                return print(R"(    add.s32 %i, %{1}, %cells_{1};
    rem.s32 %i, %i, %raster_size_{1};
    setp.lt.s32 %p, %i, 0;
    @%p add.s32 %i, %i, %raster_size_{1};
    cvt.rn.f64.s32 %slot{0}, %i;)",
                             slot, source.kind == Source::Kind::col ? "col" : "row");
            case Source::Kind::layer:
                return print("    cvt.rn.f64.s32 %slot{}, %layer;", slot);
            case Source::Kind::step:
                return print("    mov.f64 %slot{}, %step;", slot);
            case Source::Kind::key:
                return print("    mov.f64 %slot{}, %key;", slot);
            case Source::Kind::total:
                return print("    ld.param.f64 %slot{}, [arguments + {}];", slot, argument());
        }
    }

    /// A loop's labels and counter have the number of its `end_loop`.
    void translate(const Instruction& instruction, int index) {
        const auto& [op, to, a, b, c, limit, partner] = instruction;
        if (op == Op::loop) {
            loaded_before_loops_.push_back(is_loaded_);
            print(R"(    mov.s32 %round{0}, {1};
    setp.eq.s32 %p, %round{0}, 0;
    @%p bra AFTER{0};
LOOP{0}:
    .pragma "nounroll";)",
                  partner, limit);
        } else if (op == Op::leave_unless) {
            // Comparing bits spares the units for doubles, which are what limits a loop.
            // Setting the condition to the 1 that it is lets the driver drop the tests that follow.
            load(a);
            print(R"(    mov.b64 %u, %slot{0};
    setp.ne.b64 %p, %u, 0x3FF0000000000000;
    @%p bra AFTER{1};
    mov.f64 %slot{0}, 1.0;)",
                  a, partner);
        } else if (op == Op::end_loop) {
            print(R"(    sub.s32 %round{0}, %round{0}, 1;
    setp.gt.s32 %p, %round{0}, 0;
    @%p bra LOOP{0};
AFTER{0}:)",
                  index);
            is_loaded_ = std::move(loaded_before_loops_.back());
            loaded_before_loops_.pop_back();
        } else {
            for (const int operand : {a, b, c}) load(operand);
            const auto slot = [](int number) { return fmt::format("%slot{}", number); };
            print(ptx_for(op), fmt::arg("to", slot(to)), fmt::arg("a", slot(a)),
                  fmt::arg("b", slot(b)), fmt::arg("c", slot(c)));
        }
    }

    void use_result(std::size_t index, Use use) {
        if (use == Use::ignore) return;
        const int slot = program_->results[index];
        const std::size_t old_values = offset_of(arguments_.size() + 2 * index);
        load(slot);
        if (use == Use::wake_if_one || use == Use::stay_busy_if_one) {
            print("    setp.eq.f64 %p, %slot{}, 1.0;", slot);
        } else {
            if (use != Use::store) compare(slot, old_values);
            print(R"(    ld.param.u64 %address, [arguments + {}];
    add.s64 %address, %address, %here_in_result;
    st.global.f64 [%address], %slot{};)",
                  old_values + 8, slot);
        }
        if (use != Use::store) print("    or.pred %wakes, %wakes, %p;");
        if (use == Use::store_state || use == Use::stay_busy_if_one) {
            print("    or.pred %stays_busy, %stays_busy, %p;");
        }
    }

    /// Sets %p if the slot has other bits than the cell's old value, unless both are nodata.
    void compare(int slot, std::size_t old_values) {
        print(R"(    ld.param.u64 %address, [arguments + {1}];
    add.s64 %address, %address, %here_in_result;
    ld.global.f64 %x, [%address];
    setp.num.f64 %p, %x, %x;
    setp.num.or.f64 %p, %slot{0}, %slot{0}, %p;
    mov.b64 %u, %x;
    mov.b64 %v, %slot{0};
    setp.ne.and.b64 %p, %u, %v, %p;)",
              slot, old_values);
    }

    const Program* program_;
    std::vector<Argument> arguments_;
    std::vector<bool> is_loaded_;  ///< For each source.
    /// A loop may be left before it has loaded a source.
    std::vector<std::vector<bool>> loaded_before_loops_;
    std::string text_;
};

}  // namespace

std::vector<Argument> arguments_of(const Program& program) {
    std::set<Argument> found;
    for (const Source& source : program.sources) {
        if (source.kind == Source::Kind::plane || source.kind == Source::Kind::total) {
            found.emplace(source.kind, source.index);
        }
    }
    return {found.begin(), found.end()};
}

std::size_t ptx_argument_bytes(const Program& program) {
    return sizeof(PtxArguments) + 8 * (arguments_of(program).size() + 2 * program.results.size());
}

std::string ptx_of(const Program& program, std::span<const Use> uses) {
    return Printer(program).kernel(uses);
}

}  // namespace terracast::kernels::rules
