// Steps a batch of runs of a model on a staggered grid, whose time step is fixed. No bit depends on
// the batch, the threads, or on where the runs pause. docs/stencil.md says what a model gives.
#pragma once

#include "kernels/core/device_array.hpp"
#include "kernels/stencil/leapfrog/ground.hpp"

namespace terracast::kernels::leapfrog {

struct Setting {
    int planes = 0;
    double cells_per_step = 0;  ///< The greatest speed at which anything spreads from a source
    Device device;
    std::vector<std::vector<Node>> sources;  ///< Of each run. None has a node twice.
    std::vector<Node> probes;                ///< In every run
};

class Leapfrog {
public:
    /// All fields start at 0. `ground` must outlive this object.
    Leapfrog(const Ground& ground, const Setting& setting);

    int step() const { return pool_.steps.end; }

    /// The most steps that one advance() should take, to be short and to need little memory.
    int most_steps() const;

    /// Takes `steps`. For each, `amounts` has what is added to every run's sources in turn, unless
    /// it is empty. Returns the samples likewise. The model's pointers must be on the device.
    template <class Model>
    std::vector<float> advance(const Model& model, int steps, std::span<const float> amounts,
                               Progress& progress) {
        prepare(steps, amounts);
        if (device_.gpu) {
            const LeapKernel<Model> kernel(Model::kernel);
            const int blocks = std::min(kernel.blocks_that_fit(threads_per_block),
                                        divide_up(static_cast<int>(pool_.tasks.size()), 8));
            const cuda::Stream stream = cuda::Stream::of_this_thread();
            kernel.launch_cooperative(blocks, threads_per_block, stream, pool_, model);
            stream.wait();
        } else {
            leap_on_cpu(pool_, model, progress);
        }
        return samples_.read(0, steps * pool_.probes.size());
    }

    /// Whether the model's formulas have reported a fault.
    bool has_fault() const { return fault_.read().front() != 0; }

    Grid<float> read(int run, int plane, Window cells) const;

    /// Goes back to step 0, and clears every plane but `keeping`.
    void restart(int keeping);

private:
    void lay_out_tasks(const Ground& ground, const Setting& setting);
    void lay_out_probes(const Setting& setting);
    void prepare(int steps, std::span<const float> amounts);

    Device device_;
    int runs_;
    Pool pool_;
    Mirror<const float> ground_;
    DeviceArray<float> fields_{device_};
    DeviceArray<float> kept_{device_};
    DeviceArray<Task> tasks_{device_};
    DeviceArray<Tap> sources_{device_};
    DeviceArray<Tap> probes_{device_};
    DeviceArray<float> amounts_{device_};
    DeviceArray<float> samples_{device_};
    DeviceArray<int> fault_{device_};
    std::vector<Span> tasks_of_bands_;
    std::vector<Span> probes_of_bands_;
};

}  // namespace terracast::kernels::leapfrog
