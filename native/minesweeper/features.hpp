// Describes a cell, or a whole position, as a list of numbers for the networks in judge.hpp.
//
// A cell is *dead* if it can show only one number, and *live* otherwise. Its *progress* is the
// chance that its number proves another cell safe, as the clues close by suggest it.
#pragma once

#include "fifty_fifty.hpp"

namespace mines {

struct CellTraits {
    int cell = 0;
    bool dead = true;
    float risk = 1, relief = 0, progress = 0;
    float clear = 0;     // The chance of no mine around it.
    float spread = 0;    // The variance of its number.
    float unknowns = 0, interiors = 0;  // Among its neighbours.
    float forces = 0;    // How many clues are filled if it is safe.
    float overlap = 0;   // The most neighbours that it shares with one clue.
    float clues = 0, least_risk = 0, most_risk = 0;

    // A first idea of how good a guess it is.
    float promise() const { return (1 - risk) * (1 + relief) * (1 + 0.1f * progress); }
};

template <std::size_t size>
struct Traits {
    std::array<float, size> values;
    float base;  // The score that the network's output scales.
};
using GuessTraits = Traits<20>;
using PositionTraits = Traits<64>;

// The position must be counted, and its certain cells settled.
class Survey {
public:
    void look(const Position& position, const Odds& odds);
    CellTraits cell(int cell) const;
    GuessTraits guess(const CellTraits& traits) const;
    PositionTraits whole();

    // After `whole`: the live cell to open next among those that are safe, if there is one.
    std::optional<int> next_safe;
    Threats threats;

private:
    const Position* position_ = nullptr;
    const Odds* odds_ = nullptr;
    std::vector<std::pair<float, int>> by_risk_;

    float risk(int cell) const { return static_cast<float>(odds_->risk(cell)); }
    float* describe_board(float* out) const;
    float* describe_frontier(float* out);
    float* describe_safe_cells(float* out, int& live);
    std::array<CellTraits, 3> best_guesses();
};

}  // namespace mines
