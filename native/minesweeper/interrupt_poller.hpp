// Effort is counted in steps of a few nanoseconds, never by the clock, so load cannot change play.
#pragma once

#include <cstdint>

namespace mines {

// Lets the caller look for Ctrl-C every few milliseconds. Its function stops the work by throwing.
class Pulse {
public:
    explicit Pulse(void (*look)() = nullptr) : look_(look) {}

    void beat(std::int64_t steps) {
        if ((steps_ += steps) < (1 << 21)) return;
        steps_ = 0;
        if (look_) look_();
    }

private:
    void (*look_)();
    std::int64_t steps_ = 0;
};

}  // namespace mines
