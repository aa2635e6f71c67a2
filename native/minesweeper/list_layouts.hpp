// Lists the layouts of a position, or of one closed-off part of it, where they are few.
#pragma once

#include "probabilities.hpp"

namespace mines {

using Mask = std::uint64_t;

// Bit n of a mask stands for cells[n].
struct Layouts {
    std::vector<int> cells;
    std::vector<Mask> around;  // By cell.
    std::vector<Mask> masks;   // The mines of each layout.
};

// All of a counted position. Empty if it has more than 64 cells in play, or `most` layouts.
std::optional<Layouts> list_position(const Position& position, const Odds& odds, int most);
// Empty too unless the part is closed off: nothing outside can touch it or change its mine count.
std::optional<Layouts> list_isolated(const Position& position, const Part& part, int most);

}  // namespace mines
