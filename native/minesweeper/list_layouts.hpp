// Lists the layouts of a position, or of one isolated component, for the endgame search.
#pragma once

#include "probabilities.hpp"

namespace mines {

using Mask = std::uint64_t;

// Bit n of a mask stands for cells[n].
struct Layouts {
    std::vector<int> cells;
    std::vector<Mask> around;  // By bit: that cell's unknown neighbours.
    std::vector<Mask> masks;   // The mines of each layout.
};

// The layouts of a counted position. Empty if there are more than `most`, or if more than 64 cells
// are unknown, or safe and next to an unknown one.
std::optional<Layouts> list_position(const Position& position, const Probabilities& probabilities,
                                     int most);
// The solutions of a component, under the same limits. Empty too unless it is *isolated*: it
// touches no other unknown cell and always holds the same number of mines, so no move elsewhere
// bears on it.
std::optional<Layouts> list_isolated(const Position& position, const Component& component,
                                     int most);

}  // namespace mines
