#include "kernels/rules/plane.hpp"

#include "kernels/core/edges.hpp"

namespace terracast::kernels::rules {

void Plane::wrap_around(bool rows_and_layers_too) {
    const auto& [cells, layers, halo] = shape_;
    const auto for_each_beyond = [](int count, int depth, const auto& copy) {
        for (int apart = 1; apart <= depth; ++apart) {
            for (const int index : {-apart, count - 1 + apart}) {
                copy(stand_in(index, count, Edge::wrap), index);
            }
        }
    };
    for (int layer = 0; layer < layers; ++layer) {
        double* const corner = at({cells.col, cells.row}, layer);
        const std::ptrdiff_t stride = shape_.stride();
        for_each_beyond(cells.cols, halo.col, [&](int from, int to) {
            for (int row = 0; row < cells.rows; ++row) {
                corner[row * stride + to] = corner[row * stride + from];
            }
        });
        for_each_beyond(cells.rows, rows_and_layers_too ? halo.row : 0, [&](int from, int to) {
            std::ranges::copy(rows(cells.row + from, 1, layer).cells(),
                              rows(cells.row + to, 1, layer).data);
        });
    }
    const Window held = shape_.held();
    for_each_beyond(layers, rows_and_layers_too ? halo.layer : 0, [&](int from, int to) {
        std::ranges::copy(rows(held.row, held.rows, from).cells(), rows(held.row, 1, to).data);
    });
}

}  // namespace terracast::kernels::rules
