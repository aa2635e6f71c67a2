// 50/50s: cells whose two arrangements nothing can tell apart, and the threat that some will form.
#pragma once

#include "probabilities.hpp"

namespace mines {

// A cell that is either safe or in a 50/50 for good, so that waiting to open it gains nothing.
// No cell of the position may be safe and unopened.
std::optional<int> forced_guess(const Position& position);

// Two neighbours become a 50/50 if they share one mine, and every cell that touches only one of
// them is a mine. So does a square of four with mines on one diagonal. The chances here take
// the cells' risks as independent.
class Threats {
public:
    void find(const Position& position, const Odds& odds);
    // The share of games that a cell saves if it proves safe. Call after `find`.
    float relief(int cell) const;

    float survival = 1;           // The chance to come through all the pairs.
    std::array<float, 4> pairs;   // Expected losses, from the likeliest walls to the least.
    float squares_low = 0, squares_high = 0;

private:
    int stride_ = 0;
    std::vector<float> walls_, rows_, columns_;  // The chance that no number will show there.
    std::vector<float> doubts_, signs_;
    std::vector<float> across_, down_, square_;  // Expected losses, by a pattern's first cell.

    float pair(const Position& position, int cell, int other, float walls);
};

}  // namespace mines
