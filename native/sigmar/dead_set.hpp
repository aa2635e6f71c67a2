// Positions that are known to be lost, in bounded memory.
#pragma once

#include <cstddef>
#include <vector>

#include "sigmar/mask.hpp"

namespace sigmar {

// Open addressing; the empty board is never lost, so it marks an unused slot. At full size a new
// position replaces an old one. Forgetting costs time and never changes an answer.
class DeadSet {
public:
    explicit DeadSet(std::size_t most_slots) : most_slots_(most_slots) {}

    bool contains(Mask position) const { return slots_[find(position)] == position; }

    void add(Mask position) {
        if (2 * used_ >= slots_.size() && slots_.size() < most_slots_) grow();
        Mask& slot = slots_[find(position)];
        if (slot) return;
        if (4 * used_ < 3 * slots_.size()) {
            slot = position;
            ++used_;
        } else if (Mask& victim = slots_[home(position)]; victim) {
            victim = position;
        }
    }

private:
    std::size_t home(Mask position) const {
        const std::uint64_t mixed = position.low * 0x9E3779B97F4A7C15 ^ position.high;
        return ((mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93 >> 32) & (slots_.size() - 1);
    }

    std::size_t find(Mask position) const {
        std::size_t at = home(position);
        while (slots_[at] && slots_[at] != position) at = (at + 1) & (slots_.size() - 1);
        return at;
    }

    void grow() {
        std::vector<Mask> old(4 * slots_.size());
        old.swap(slots_);
        for (const Mask position : old)
            if (position) slots_[find(position)] = position;
    }

    const std::size_t most_slots_;
    std::vector<Mask> slots_ = std::vector<Mask>(256);
    std::size_t used_ = 0;
};

}  // namespace sigmar
