// Risks without the mine total: each mine makes a solution `odds` times as likely.
#pragma once

#include "component_graph.hpp"

namespace mines {

// Exact, for a swept part. Sets `risks` by cell.
void weigh_alone(const Part& part, double odds, std::vector<double>& risks, Pulse& pulse);

// Belief propagation, for the parts that were too hard to sweep. It proves nothing, so its risks
// are never 0 or 1.
class Beliefs {
public:
    Beliefs(const Position& position, std::span<const Part> parts, Pulse& pulse);

    void refine(double odds, int passes, std::vector<double>& risks);

private:
    const Position& position_;
    Pulse& pulse_;
    std::vector<int> clues_, cells_;
    // The factor by which each clue moves the odds of each of its cells, and their product by cell.
    std::vector<std::array<double, 8>> messages_;
    std::vector<double> evidence_;

    void update(int clue, std::array<double, 8>& messages, double odds);
};

}  // namespace mines
