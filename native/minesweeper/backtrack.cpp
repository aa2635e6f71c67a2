// The backtracking of Minesweeper's teaching agents. games/minesweeper/backtrack.py is its twin,
// and explains it. The two must find solutions in the same order, as a search may be cut short.
#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "interrupt.hpp"

namespace {

// For each number: its covered neighbours in rising order, and the mines among them.
using Clues = std::vector<std::pair<std::vector<int>, int>>;
using Counts = std::vector<std::pair<int, std::int64_t>>;

struct Square {
    int name;
    std::span<const int> clues;
    int choice = -1;
};

// The clues of each square, and the squares in the order of a walk along the frontier.
class Frontier {
public:
    explicit Frontier(const Clues& clues) {
        for (int clue = 0; clue < static_cast<int>(clues.size()); ++clue)
            for (int name : clues[clue].first) touches_.emplace_back(name, clue);
        std::sort(touches_.begin(), touches_.end());
        for (auto [name, clue] : touches_) clue_of_.push_back(clue);
        std::vector<char> taken(touches_.size());
        std::vector<int> waiting;
        for (int clue = static_cast<int>(clues.size()); clue--;) waiting.push_back(clue);
        while (!waiting.empty()) {
            const int clue = waiting.back();
            waiting.pop_back();
            for (int name : clues[clue].first) {
                const auto [start, end] = touches_of(name);
                if (std::exchange(taken[start], true)) continue;
                squares.push_back({name, std::span(clue_of_).subspan(start, end - start)});
                for (int next : squares.back().clues) waiting.push_back(next);
            }
        }
    }

    std::vector<Square> squares;

private:
    std::pair<std::size_t, std::size_t> touches_of(int name) const {
        const auto found = std::lower_bound(touches_.begin(), touches_.end(), std::pair(name, 0));
        std::size_t start = found - touches_.begin(), end = start;
        while (end < touches_.size() && touches_[end].first == name) ++end;
        return {start, end};
    }

    std::vector<std::pair<int, int>> touches_;  // (square, clue), sorted
    std::vector<int> clue_of_;
};

std::tuple<std::int64_t, bool, Counts> backtrack(const Clues& clues, int mines, int covered,
                                                 std::int64_t limit, std::int64_t steps) {
    Frontier frontier(clues);
    auto& squares = frontier.squares;
    const int size = static_cast<int>(squares.size());
    // The mines, and the safe squares, that each clue and the whole board still lack.
    struct Lack { int of[2]; };
    std::vector<Lack> lacks;
    for (const auto& [around, owed] : clues)
        lacks.push_back({{static_cast<int>(around.size()) - owed, owed}});
    Lack total{{covered - mines, mines}};

    // A mine is in every solution found while it lies there, so it is counted as it is lifted.
    std::vector<std::int64_t> counts(size);
    std::int64_t solutions = 0;
    int depth = 0;
    for (; depth >= 0 && solutions < limit && steps > 0; --steps) {
        if (steps % (1 << 20) == 0) give_way_to_signals();
        if (depth == size) {
            ++solutions;
            --depth;
            continue;
        }
        Square& square = squares[depth];
        if (square.choice >= 0) {
            for (int clue : square.clues) ++lacks[clue].of[square.choice];
            ++total.of[square.choice];
        }
        if (square.choice == 1) {
            counts[depth] += solutions;
            square.choice = -1;
            --depth;
            continue;
        }
        if (++square.choice == 1) counts[depth] -= solutions;
        int least = --total.of[square.choice];
        for (int clue : square.clues) least = std::min(least, --lacks[clue].of[square.choice]);
        depth += least >= 0;
    }
    Counts named;
    for (int index = 0; index < size; ++index) {
        const Square& square = squares[index];
        named.emplace_back(square.name, counts[index] + (square.choice == 1 ? solutions : 0));
    }
    return {solutions, depth >= 0, std::move(named)};
}

}  // namespace

void bind_study(nanobind::module_& module) {
    module.def("backtrack", &backtrack, nanobind::call_guard<nanobind::gil_scoped_release>());
}
