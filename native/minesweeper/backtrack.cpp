#include "backtrack.hpp"

#include <algorithm>
#include <span>

namespace mines {
namespace {

// A square of the frontier, as the search decides it.
struct Variable {
    int square;
    std::span<const int> clues;
    int choice = -1;  // -1 undecided, 0 safe, 1 a mine.
};

// The clues of each square, and the squares in the order of a walk along the frontier.
class Frontier {
public:
    explicit Frontier(const ClueList& clues) {
        for (int clue = 0; clue < static_cast<int>(clues.size()); ++clue)
            for (int square : clues[clue].first) touches_.emplace_back(square, clue);
        std::sort(touches_.begin(), touches_.end());
        for (auto [square, clue] : touches_) clue_of_.push_back(clue);
        std::vector<char> visited(touches_.size());
        std::vector<int> waiting;
        for (int clue = static_cast<int>(clues.size()); clue--;) waiting.push_back(clue);
        while (!waiting.empty()) {
            const int clue = waiting.back();
            waiting.pop_back();
            for (int square : clues[clue].first) {
                const auto [start, end] = touches_of(square);
                if (std::exchange(visited[start], true)) continue;
                variables.push_back({square, std::span(clue_of_).subspan(start, end - start)});
                for (int next : variables.back().clues) waiting.push_back(next);
            }
        }
    }

    std::vector<Variable> variables;

private:
    // The range of `touches_` that holds a square's clues.
    std::pair<std::size_t, std::size_t> touches_of(int square) const {
        const auto found = std::lower_bound(touches_.begin(), touches_.end(), std::pair(square, 0));
        std::size_t start = found - touches_.begin(), end = start;
        while (end < touches_.size() && touches_[end].first == square) ++end;
        return {start, end};
    }

    std::vector<std::pair<int, int>> touches_;  // (square, clue), sorted
    std::vector<int> clue_of_;                  // The clues of `touches_` alone.
};

}  // namespace

std::tuple<std::int64_t, bool, MineCounts> backtrack(const ClueList& clues, int mines, int covered,
                                                     std::int64_t limit, std::int64_t steps,
                                                     InterruptPoller& poller) {
    Frontier frontier(clues);
    auto& variables = frontier.variables;
    const int size = static_cast<int>(variables.size());
    // The safe squares and the mines, indexed by choice, that each clue and the board still need.
    struct Remaining {
        int of[2];
    };
    std::vector<Remaining> remaining;
    for (const auto& [around, mines_needed] : clues)
        remaining.push_back({{static_cast<int>(around.size()) - mines_needed, mines_needed}});
    Remaining total{{covered - mines, mines}};

    // A mine is in every solution that is found while it is placed. So its count gains the number
    // of solutions at its removal, less the number at its placing.
    std::vector<std::int64_t> counts(size);
    std::int64_t solutions = 0;
    int depth = 0;
    for (; depth >= 0 && solutions < limit && steps > 0; --steps) {
        poller.add_work(2);
        if (depth == size) {
            ++solutions;
            --depth;
            continue;
        }
        Variable& variable = variables[depth];
        if (variable.choice >= 0) {
            for (int clue : variable.clues) ++remaining[clue].of[variable.choice];
            ++total.of[variable.choice];
        }
        if (variable.choice == 1) {
            counts[depth] += solutions;
            variable.choice = -1;
            --depth;
            continue;
        }
        if (++variable.choice == 1) counts[depth] -= solutions;
        int least = --total.of[variable.choice];
        for (int clue : variable.clues)
            least = std::min(least, --remaining[clue].of[variable.choice]);
        depth += least >= 0;
    }
    MineCounts by_square;
    for (int index = 0; index < size; ++index) {
        const Variable& variable = variables[index];
        by_square.emplace_back(variable.square,
                               counts[index] + (variable.choice == 1 ? solutions : 0));
    }
    return {solutions, depth >= 0, std::move(by_square)};
}

}  // namespace mines
