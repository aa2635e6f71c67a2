// Risks without the mine total. Every cell has the same prior `odds` of a mine, p / (1 - p), so
// each mine makes a solution that many times as likely, and components do not affect each other.
#pragma once

#include "component_graph.hpp"

namespace mines {

// Sets `risks`, by cell, for a component whose graph was built. They are exact for these odds.
void risks_from_odds(const Component& component, double odds, std::vector<double>& risks,
                     InterruptPoller& poller);

// Loopy belief propagation, for the components whose graphs were too large to build. It proves
// nothing, so its risks are never 0 or 1.
class BeliefPropagation {
public:
    BeliefPropagation(const Position& position, std::span<const Component> components,
                      InterruptPoller& poller);

    // Updates every clue's messages `passes` times, then sets `risks` by cell.
    void refine(double odds, int passes, std::vector<double>& risks);

private:
    const Position& position_;
    InterruptPoller& poller_;
    std::vector<int> clues_, cells_;
    // By clue: the factor by which it multiplies the odds of each of its cells.
    std::vector<std::array<double, 8>> messages_;
    std::vector<double> evidence_;  // By cell: the product of the messages to it.

    void update(int clue, std::array<double, 8>& messages, double odds);
};

}  // namespace mines
