// The chance of a mine on every unknown cell of a position.
#pragma once

#include "path_counts.hpp"

namespace mines {

// The edges that the graphs of one position may use. It bounds both time and memory. Effort is
// never limited by the clock, so the machine's load cannot change a move.
constexpr std::int64_t default_budget = 8'000'000;

// Call `build_graphs`, then one of the two `count_with` functions, then read the risks.
class Probabilities {
public:
    explicit Probabilities(InterruptPoller& poller) : poller_(poller), builder_(poller) {}

    // Propagates single clues and builds the graph of each component. If the numbers contradict
    // each other whatever the total, returns the cell of one in the component at fault.
    std::optional<int> build_graphs(Position& position, std::int64_t budget = default_budget);
    // Sets the risks from the mine total. False if no layout fits it.
    bool count_with_total(const Position& position);
    // Sets the risks with no total, as if each cell had been given a mine by this chance.
    void count_with_density(const Position& position, double density);
    // Assigns the cells whose risk is 0 or 1, and returns whether there were any.
    bool assign_certain(Position& position) const;

    std::span<const Component> components() const { return {components_.data(), component_count_}; }
    // Exactly 0 or 1 only where that is proved.
    double risk(int cell) const { return on_frontier_[cell] ? risks_[cell] : interior_risk; }

    int interior = 0;          // How many unknown cells touch no clue.
    int fewest = 0, most = 0;  // Bounds on the mines of the frontier.
    double interior_risk = 0;
    ExtendedFloat layouts;  // How many there are. Zero unless the total was used exactly.
    bool exact = true;      // False if the budget ran out, and the risks are estimates.

private:
    // The buffers of an exact count.
    template <class Number>
    struct Workspace {
        std::vector<PathCounts<Number>> path_counts;  // By component.
        Convolution<Number> convolution;
        InteriorCounts<Number> interior;
        std::vector<Number> scratch;
    };

    InterruptPoller& poller_;
    GraphBuilder builder_;
    std::int64_t budget_ = 0;
    std::vector<Component> components_;  // Those past `component_count_` are kept for their memory.
    std::size_t component_count_ = 0;
    std::vector<char> on_frontier_;  // By cell.
    std::vector<double> risks_;      // By cell, and valid on the frontier only.
    Workspace<double> workspace_;

    bool affordable() const;
    template <class Number>
    bool count_exactly(const Position& position, Workspace<Number>& workspace);
    void estimate(const Position& position, double density, bool fit_total);
};

// Assigns the groups that are empty, or full, in all the solutions of a component. This needs no
// counting. Returns whether there were any.
bool assign_certain_groups(const Component& component, Position& position);

}  // namespace mines
