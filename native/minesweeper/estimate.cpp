#include "estimate.hpp"

#include <cmath>

#include "path_counts.hpp"

namespace mines {

void weigh_alone(const Part& part, double odds, std::vector<double>& risks, Pulse& pulse) {
    std::array<double, 9> powers{1};
    for (std::size_t n = 1; n < powers.size(); ++n) powers[n] = powers[n - 1] * odds;
    std::vector<Wide> before(part.nodes.size()), after(part.nodes.size());
    before[0] = after.back() = 1;
    for (const Box& box : part.boxes)
        for (const Edge& edge : part.edges_of(box))
            before[edge.to] +=
                before[edge.from] * (choose[box.size][edge.mines] * powers[edge.mines]);
    for (auto box = part.boxes.rbegin(); box != part.boxes.rend(); ++box) {
        Wide mined, clear;
        for (const Edge& edge : part.edges_of(*box)) {
            const Wide onward =
                after[edge.to] * (choose[box->size][edge.mines] * powers[edge.mines]);
            after[edge.from] += onward;
            mined += before[edge.from] * onward * edge.mines;
            clear += before[edge.from] * onward * (box->size - edge.mines);
        }
        for (int cell : part.cells_of(*box)) risks[cell] = chance(mined, clear);
        pulse.beat(8 * (box->end_edge - box->first_edge));
    }
}

Beliefs::Beliefs(const Position& position, std::span<const Part> parts, Pulse& pulse)
    : position_(position), pulse_(pulse) {
    for (const Part& part : parts) {
        if (part.verdict == Part::Verdict::swept) continue;
        clues_.insert(clues_.end(), part.clues.begin(), part.clues.end());
        cells_.insert(cells_.end(), part.cells.begin(), part.cells.end());
    }
    std::sort(clues_.begin(), clues_.end());
    messages_.assign(clues_.size(), {1, 1, 1, 1, 1, 1, 1, 1});
    if (!clues_.empty()) evidence_.assign(position.size(), 1);
}

void Beliefs::refine(double odds, int passes, std::vector<double>& risks) {
    for (int pass = 0; pass < passes; ++pass)
        for (std::size_t n = 0; n < clues_.size(); ++n) update(clues_[n], messages_[n], odds);
    for (int cell : cells_)
        risks[cell] = std::clamp(1 - 1 / (1 + odds * evidence_[cell]), 1e-4, 1 - 1e-4);
}

void Beliefs::update(int clue, std::array<double, 8>& messages, double odds) {
    const int owed = position_[clue].owed;
    int cells[8], count = 0;
    double others[8];  // Each cell's odds without this clue.
    position_.for_unknown_around(clue, [&](int cell) {
        others[count] = odds * evidence_[cell] / messages[count];
        cells[count++] = cell;
    });
    // first[n][k + 1] weighs k mines among the first n cells, and last[k + 1] among those after.
    double first[9][10] = {{0, 1}}, last[10] = {0, 1};
    for (int n = 0; n < count; ++n)
        for (int k = 1; k <= owed + 1; ++k)
            first[n + 1][k] = first[n][k] + first[n][k - 1] * others[n];
    for (int n = count; n--;) {
        double mined = 0, clear = 0;
        for (int k = 0; k <= owed; ++k) {
            clear += first[n][k + 1] * last[owed - k + 1];
            mined += first[n][k + 1] * last[owed - k];
        }
        // Half a step, which damps the swings that the frontier's short loops cause.
        const double message = std::sqrt(messages[n] * std::clamp(mined / clear, 1e-4, 1e4));
        evidence_[cells[n]] *= message / messages[n];
        messages[n] = message;
        for (int k = owed + 1; k >= 1; --k) last[k] += last[k - 1] * others[n];
    }
    pulse_.beat(64);
}

}  // namespace mines
