// Perfect play over a list of layouts.
//
// The *wins* of a set of layouts are how many of them the best strategy clears. Opening a cell
// loses the layouts with a mine there, and splits the rest by the number shown. Cells that are then
// safe split them further, until each group is *stuck* and needs another guess.
#pragma once

#include "list_layouts.hpp"

namespace mines {

class Endgame {
public:
    // A stuck set of more than `narrow_above` layouts tries only its `breadth` safest moves, so its
    // wins are those of very good play, and not always of perfect play.
    struct Limits {
        std::int64_t steps;
        int narrow_above = std::numeric_limits<int>::max();
        int breadth = 0;
    };

    Endgame(const Layouts& layouts, Limits limits, Pulse& pulse);

    // The wins after opening a cell, by its bit. Below `need` the result is only an upper bound.
    int wins_after(int bit, int need);
    // The wins of the whole list, and the guess that gains them if no cell is safe.
    int wins(int& bit);
    // If so, no result can be trusted.
    bool exhausted() const { return limits_.steps < 0; }

private:
    struct Group {
        std::size_t at;  // In `arena_`.
        int size, bound;
        Mask asked, doubtful;
        std::uint64_t key;
    };
    struct Memo {
        std::uint64_t key = 0;
        int bound = 0;
        bool exact = false;
    };

    const Layouts& layouts_;
    Limits limits_;
    Pulse& pulse_;
    std::vector<Mask> arena_;
    std::vector<Group> groups_;
    std::vector<Memo> memos_;

    Memo& memo(std::uint64_t key) { return memos_[key >> 32 & (memos_.size() - 1)]; }
    std::span<Mask> masks(std::size_t at, int size) { return {&arena_[at], std::size_t(size)}; }
    int keep_safe(std::size_t at, int size, int bit, Mask& mined);
    int split(std::size_t at, int size, Mask asked);
    int settle_groups(std::size_t first, int total, int need);
    int guess(Group group, int need, int* best_bit = nullptr);
};

}  // namespace mines
