// Positions that are known to be lost, in bounded memory.
#pragma once

#include <cstddef>
#include <vector>

#include "sigmar/mask.hpp"

namespace sigmar {

// A hash set with linear probing. The empty board is never lost, so it marks an unused slot.
// The table grows when half full, up to `max_slots`. Once that is three quarters full, a new
// position replaces an old one: forgetting costs time and never changes an answer.
class DeadSet {
public:
    explicit DeadSet(std::size_t max_slots) : max_slots_(max_slots) {}

    bool contains(Mask position) const { return slots_[find(position)] == position; }

    void add(Mask position) {
        if (2 * used_ >= slots_.size() && slots_.size() < max_slots_) grow();
        Mask& slot = slots_[find(position)];
        if (slot) return;
        if (4 * used_ < 3 * slots_.size()) {
            slot = position;
            ++used_;
        } else if (Mask& evicted = slots_[first_slot(position)]; evicted) {
            evicted = position;
        }
    }

private:
    // The slot at which probing for this position starts.
    std::size_t first_slot(Mask position) const {
        const std::uint64_t mixed = position.low * 0x9E3779B97F4A7C15 ^ position.high;
        return ((mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93 >> 32) & (slots_.size() - 1);
    }

    // The slot that holds this position, or else the unused one where it would go.
    std::size_t find(Mask position) const {
        std::size_t at = first_slot(position);
        while (slots_[at] && slots_[at] != position) at = (at + 1) & (slots_.size() - 1);
        return at;
    }

    void grow() {
        std::vector<Mask> old(4 * slots_.size());
        old.swap(slots_);
        for (const Mask position : old)
            if (position) slots_[find(position)] = position;
    }

    const std::size_t max_slots_;
    std::vector<Mask> slots_ = std::vector<Mask>(256);
    std::size_t used_ = 0;
};

}  // namespace sigmar
