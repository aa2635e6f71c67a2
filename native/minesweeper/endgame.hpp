// Perfect play over a list of layouts, by branch and bound.
//
// The *wins* of a set of layouts are how many of them the best strategy clears. Opening a cell
// loses the layouts with a mine there, and splits the rest by the number shown. Cells that are then
// safe split them further, until each subset is a single layout, or is *stuck*: it needs a guess.
#pragma once

#include "list_layouts.hpp"

namespace mines {

class Endgame {
public:
    // A stuck set of more than `narrow_above` layouts tries only its `breadth` safest moves, so its
    // wins are those of very good play, and not always of perfect play.
    struct Limits {
        std::int64_t steps;  // One step is one look at one layout.
        int narrow_above = std::numeric_limits<int>::max();
        int breadth = 0;
    };

    Endgame(const Layouts& layouts, Limits limits, InterruptPoller& poller);

    // The wins after opening a cell, given by its bit. A result below `needed` is an upper bound.
    int wins_after(int bit, int needed);
    // The wins of the whole list. If no cell is safe, `bit` is set to the guess that gains them.
    int wins(int& bit);
    // Whether the steps ran out, in which case no result can be trusted.
    bool exhausted() const { return limits_.steps < 0; }

private:
    // A stuck set of layouts.
    struct Subset {
        std::size_t start;  // In `arena_`.
        int size;
        int bound;          // An upper bound on its wins.
        Mask opened;        // Safe cells that show the same number in all of its layouts.
        Mask undecided;     // Cells that are mines in some of them, but not in all.
        std::uint64_t key;  // A hash of its layouts.
    };
    // An entry of the transposition table: a subset's wins if `exact`, and else an upper bound.
    struct Memo {
        std::uint64_t key = 0;
        int bound = 0;
        bool exact = false;
    };

    const Layouts& layouts_;
    Limits limits_;
    InterruptPoller& poller_;
    std::vector<Mask> arena_;      // A stack of the layouts of every set on the search's path.
    std::vector<Subset> subsets_;  // A stack of the subsets that are still to be searched.
    std::vector<Memo> memos_;

    Memo& memo(std::uint64_t key) { return memos_[key >> 32 & (memos_.size() - 1)]; }
    std::span<Mask> masks(std::size_t start, int size) {
        return {&arena_[start], std::size_t(size)};
    }
    int keep_safe(std::size_t start, int size, int bit, Mask& mined);
    int split(std::size_t start, int size, Mask opened);
    int search_subsets(std::size_t first, int total, int needed);
    int search_guesses(Subset subset, int needed, int* best_bit = nullptr);
};

}  // namespace mines
