// Lets a long computation notice Ctrl-C without reading the clock.
#pragma once

#include <cstdint>

namespace mines {

// Calls `check` once in every few milliseconds of work. `check` stops the work by throwing.
class InterruptPoller {
public:
    explicit InterruptPoller(void (*check)() = nullptr) : check_(check) {}

    // Reports work done, in steps of a few nanoseconds each.
    void add_work(std::int64_t steps) {
        if ((steps_ += steps) < steps_between_checks) return;
        steps_ = 0;
        if (check_) check_();
    }

private:
    static constexpr std::int64_t steps_between_checks = 1 << 21;

    void (*check_)();
    std::int64_t steps_ = 0;
};

}  // namespace mines
