// Weighs a guess by what it may show: each number's chance, times the judge's value of the
// position that follows.
#pragma once

#include <deque>

#include "value_networks.hpp"

namespace mines {

// A position with all that follows from it.
struct Insight {
    Insight(Position start, Pulse& pulse) : position(std::move(start)), odds(pulse) {}

    // Counts the position and settles its certain cells. False if no layout fits it.
    bool count(std::int64_t budget);
    bool solved() const { return !position.unknowns; }

    Position position;
    Odds odds;
    Survey survey;
};

struct Option {
    int cell;
    double worth;
    double progress = 0;  // If it is safe, the chance that a live safe cell follows.
};

class Lookahead {
public:
    Lookahead(const Judge& judge, Pulse& pulse) : judge_(judge), pulse_(pulse) {}

    // The guesses that deserve a look, likeliest first. The position must have been surveyed.
    std::vector<Option> shortlist(const Insight& now, int most, double margin) const;
    // `depth` is how many more cells to open, after this one, before the judge is asked.
    Option weigh(const Insight& now, int cell, int depth, int follow_ups);
    // The judge's value of the position once a joker has found a mine on this cell.
    double worth_of_mine(const Insight& now, int cell);

private:
    const Judge& judge_;
    Pulse& pulse_;
    std::deque<Insight> stack_;  // By depth.

    Insight& scratch(const Insight& now, int depth);
    double value(Insight& after, int depth, int follow_ups);
};

}  // namespace mines
