// The chance of a mine on every unknown cell of a position.
#pragma once

#include "path_counts.hpp"

namespace mines {

// The edges that one position's sweeps may spend. It bounds both time and memory.
constexpr std::int64_t default_budget = 8'000'000;

// Where a frontier cell is counted. `box` is unset in a part that was too hard.
struct Home {
    int part = -1, box = -1;
};

class Odds {
public:
    explicit Odds(Pulse& pulse) : sweeper(pulse), pulse_(pulse) {}

    // Applies the one-number rules and sweeps the frontier. Returns the cell of a number that is
    // part of a contradiction, if the numbers by themselves hold one.
    std::optional<int> sweep(Position& position, std::int64_t budget = default_budget);
    // After `sweep`: sets the risks from the mine total. False if no layout fits it.
    bool weigh(const Position& position);
    // After `sweep`: sets the risks as if each cell had held a mine by this chance, with no total.
    void weigh_by_density(const Position& position, double density);
    // Settles the cells that are certain, and returns whether there were any.
    bool settle(Position& position) const;

    std::span<const Part> parts() const { return {parts_.data(), part_count_}; }
    // Exactly 0 or 1 only where that is proved.
    double risk(int cell) const { return homes[cell].part < 0 ? interior_risk : risks_[cell]; }

    Sweeper sweeper;
    std::vector<Home> homes;  // By cell.
    int interior = 0;         // How many unknown cells touch no clue.
    int fewest = 0, most = 0;  // Bounds on the mines of the frontier.
    double interior_risk = 0;
    Wide layouts;  // Zero unless the total was used exactly.
    bool exact = true;

private:
    template <class Count>
    struct Workspace {
        std::vector<Tally<Count>> tallies;
        Chain<Count> chain;
        Interior<Count> interior;
        std::vector<Count> scratch;
    };

    Pulse& pulse_;
    std::int64_t budget_ = 0;
    std::vector<Part> parts_;  // Kept beyond `part_count_`, for their memory.
    std::size_t part_count_ = 0;
    std::vector<double> risks_;
    Workspace<double> small_;

    bool affordable() const;
    template <class Count>
    bool count(const Position& position, Workspace<Count>& space);
    void estimate(const Position& position, double density, bool fit_total);
};

// Settles the boxes of a swept part that are empty, or full, in all of its solutions.
bool settle_certain(const Part& part, Position& position);

}  // namespace mines
