#include "estimate.hpp"

#include <cmath>

#include "path_counts.hpp"

namespace mines {

void risks_from_odds(const Component& component, double odds, std::vector<double>& risks,
                     InterruptPoller& poller) {
    std::array<double, 9> powers{1};
    for (std::size_t n = 1; n < powers.size(); ++n) powers[n] = powers[n - 1] * odds;
    std::vector<ExtendedFloat> before(component.nodes.size()), after(component.nodes.size());
    before[0] = after.back() = 1;
    for (const CellGroup& group : component.groups)
        for (const Edge& edge : component.edges_of(group))
            before[edge.to] +=
                before[edge.from] * (binomial[group.size][edge.mines] * powers[edge.mines]);
    for (auto group = component.groups.rbegin(); group != component.groups.rend(); ++group) {
        ExtendedFloat mined, clear;
        for (const Edge& edge : component.edges_of(*group)) {
            const ExtendedFloat onward =
                after[edge.to] * (binomial[group->size][edge.mines] * powers[edge.mines]);
            after[edge.from] += onward;
            mined += before[edge.from] * onward * edge.mines;
            clear += before[edge.from] * onward * (group->size - edge.mines);
        }
        for (int cell : component.cells_of(*group)) risks[cell] = chance(mined, clear);
        poller.add_work(8 * (group->end_edge - group->first_edge));
    }
}

BeliefPropagation::BeliefPropagation(const Position& position,
                                     std::span<const Component> components, InterruptPoller& poller)
    : position_(position), poller_(poller) {
    for (const Component& component : components) {
        if (component.status == Component::Status::built) continue;
        clues_.insert(clues_.end(), component.clues.begin(), component.clues.end());
        cells_.insert(cells_.end(), component.cells.begin(), component.cells.end());
    }
    std::sort(clues_.begin(), clues_.end());
    messages_.assign(clues_.size(), {1, 1, 1, 1, 1, 1, 1, 1});
    if (!clues_.empty()) evidence_.assign(position.size(), 1);
}

void BeliefPropagation::refine(double odds, int passes, std::vector<double>& risks) {
    for (int pass = 0; pass < passes; ++pass)
        for (std::size_t n = 0; n < clues_.size(); ++n) update(clues_[n], messages_[n], odds);
    for (int cell : cells_)
        risks[cell] = std::clamp(1 - 1 / (1 + odds * evidence_[cell]), 1e-4, 1 - 1e-4);
}

// Recomputes the messages from one clue to its cells, given what the other clues say of them.
void BeliefPropagation::update(int clue, std::array<double, 8>& messages, double odds) {
    const int mines_needed = position_[clue].mines_needed;
    int cells[8], count = 0;
    double others[8];  // Each cell's odds without this clue.
    position_.for_unknown_around(clue, [&](int cell) {
        others[count] = odds * evidence_[cell] / messages[count];
        cells[count++] = cell;
    });
    // first[n][k + 1] is the weight of k mines on the first n cells, and last[k + 1] that of k
    // mines on the cells after the one whose message is being computed.
    double first[9][10] = {{0, 1}}, last[10] = {0, 1};
    for (int n = 0; n < count; ++n)
        for (int k = 1; k <= mines_needed + 1; ++k)
            first[n + 1][k] = first[n][k] + first[n][k - 1] * others[n];
    for (int n = count; n--;) {
        double mined = 0, clear = 0;
        for (int k = 0; k <= mines_needed; ++k) {
            clear += first[n][k + 1] * last[mines_needed - k + 1];
            mined += first[n][k + 1] * last[mines_needed - k];
        }
        // Half a step, which damps the swings that the frontier's short loops cause.
        const double message = std::sqrt(messages[n] * std::clamp(mined / clear, 1e-4, 1e4));
        evidence_[cells[n]] *= message / messages[n];
        messages[n] = message;
        for (int k = mines_needed + 1; k >= 1; --k) last[k] += last[k - 1] * others[n];
    }
    poller_.add_work(64);
}

}  // namespace mines
