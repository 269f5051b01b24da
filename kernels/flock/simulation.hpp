// Flocks of several species, after Reynolds (1987) and Spataro (2017, chapter 8), over terrain.
//
// Every step reads only the old state. One seed gives the same bits for any threads, on CUDA and on
// any CPU with fused multiply-add. Members are independent runs that go side by side.
#pragma once

#include "kernels/core/device_array.hpp"
#include "kernels/flock/task.hpp"

namespace terracast::kernels::flock {

struct Flight {
    std::vector<Species> species;
    std::vector<Start> starts;  ///< By member, then by species
    double time_step = 0.1;
    int seed = 1;
    Recording recording;
};

class Simulation {
public:
    /// The grids of `world` must outlive it.
    Simulation(const World& world, const Flight& flight, Device device);

    /// Stops early once all birds have ended. Advances `progress` by one for each step.
    void run(int steps, Progress& progress);

    std::vector<Bird> birds() const { return birds_.at(task_.step % 2).read(); }
    Records records() const;

    /// With its Start, and its slots in the spatial hash.
    static constexpr std::size_t bytes_per_bird = 250;

private:
    void place_rotors(const World& world, const Flight& flight);
    void release(const World& world, const Flight& flight);
    void fit_cells();
    void step_on_cuda(bool has_few_neighbours);

    template <class T>
    T* on_device(std::span<const T> values);
    template <class T>
    T* zeros(std::size_t count);

    Device device_;
    StepTask task_;
    std::vector<Traits> traits_;
    std::vector<int> least_shifts_;
    Mirror<const float> heights_;
    DeviceArray<Traits> device_traits_;
    std::array<DeviceArray<Bird>, 2> birds_;
    std::vector<std::shared_ptr<void>> storage_;
    Sorting sorting_{};
    std::vector<StepKernel> kernels_;
    CpuWork cpu_work_;
};

}  // namespace terracast::kernels::flock
