#pragma once

namespace terracast::cli {

/// A one-line progress bar on standard error, drawn only if that is a terminal.
class ProgressBar {
public:
    ProgressBar();
    ~ProgressBar() { erase(); }
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ProgressBar(ProgressBar&&) = delete;
    ProgressBar& operator=(ProgressBar&&) = delete;

    void show(double share);
    void erase() noexcept;

private:
    bool on_terminal_;
    bool drawn_ = false;
};

}  // namespace terracast::cli
