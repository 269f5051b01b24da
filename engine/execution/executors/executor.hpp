// Runs a job in one piece. It is also the base of the executors of tiles, batches and time steps.
#pragma once

#include "engine/execution/plan.hpp"
#include "engine/execution/run.hpp"

namespace terracast {

class Executor {
public:
    using DeviceStep = std::function<void(Device, Progress&)>;

    /// Refuses a job that is too large or cannot be written, before anything is allocated, and
    /// starts a GPU if one pays. So do the constructors of the other executors. `run` must outlive
    /// them.
    Executor(Run& run, const Plan& plan);

    /// Revises the workload when the inputs show more work than planned, so that `auto` may still
    /// choose a GPU.
    void reconsider(const Workload& work) { device_.reconsider(work, run_->threads); }

    /// Runs a step on the chosen device. With `auto`, a step that fails on a GPU is run again
    /// on the CPU.
    void compute(const DeviceStep& step);

    /// Runs the step of a tool that has no kernel.
    void compute_on_cpu(const Run::Step& step);

protected:
    /// The derived constructor must end with start().
    explicit Executor(Run& run);

    /// Checks the outputs, and starts a GPU in the background if one is wanted.
    void start(const Workload& work);

    /// Opens the run's checkpoint, whose parts cover `whole`. Returns how many parts to aim for: at
    /// least `least`, and so many that a killed run loses about a minute of one thread's work.
    int open_checkpoint(const Workload& work, Window whole, int least);

    /// Calls `step` with the chosen device, waiting for a GPU to start.
    void on_device(const std::function<void(Device)>& step);

    RunState& state() const { return *run_; }
    DeviceChoice& device_choice() { return device_; }

private:
    RunState* run_;
    DeviceChoice device_;
    std::optional<Device> settled_;
};

}  // namespace terracast
