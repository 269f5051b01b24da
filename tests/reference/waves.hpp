// Elastic waves in a body with a vacuum around it, in double precision, with no tiles and no code
// of the kernels'. The strain is a sparse matrix, and the force is its transpose.
#pragma once

#include <array>
#include <functional>
#include <vector>

namespace terracast::reference {

class Body {
public:
    struct Material {
        double vp = 0;
        double vs = 0;
        double density = 0;  ///< 0 for a vacuum
    };

    Body(int cols, int rows, double cell_size,
         const std::function<Material(int col, int row)>& material);

    /// Takes a step, during which an explosion in one cell has so much moment rate per metre.
    void step(double dt, int col, int row, double moment_rate);

    /// The mean of a cell's two faces, to the right (axis 0) or down.
    double velocity(int axis, int col, int row) const;

    /// In J/m. With the velocities before and after the stresses' time, the scheme keeps it
    /// exactly.
    double energy(double dt) const;

private:
    struct Entry {
        int stress = 0;
        int face = 0;
        double weight = 0;
    };

    int index_of(int kind, int col, int row) const {
        return (kind * (rows_ + 8) + row + 4) * (cols_ + 8) + col + 4;
    }
    Material at(int col, int row) const;
    void add_difference(int stress, int component, std::array<int, 2> before, int axis,
                        bool is_short);
    double mass_of(int col, int row) const;
    void add_cell(int col, int row);
    std::vector<double> next_velocities(double dt) const;

    int cols_;
    int rows_;
    double size_;
    std::vector<Material> materials_;
    std::vector<Entry> strain_;
    std::vector<double> density_;  ///< Of the right faces, and then of the lower ones
    std::vector<double> velocity_;
    std::vector<double> stress_;  ///< xx, yy, and xy at the lower right corners
    std::vector<double> mu_;      ///< For each stress
    std::vector<double> lambda_;
};

}  // namespace terracast::reference
