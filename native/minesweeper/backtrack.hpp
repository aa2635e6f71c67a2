// Lists the solutions of the frontier one by one, for the study's constraint agents.
//
// study/backtrack.py is the Python twin, and explains the method. The two must find solutions in
// the same order, because a search may be cut short. A *square* is row * width + column.
#pragma once

#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "interrupt_poller.hpp"

namespace mines {

// For each number: its covered neighbours in rising order, and the mines among them.
using ClueList = std::vector<std::pair<std::vector<int>, int>>;
// For each square of the frontier: the square, and how many solutions put a mine on it.
using MineCounts = std::vector<std::pair<int, std::int64_t>>;

// Returns how many solutions were found, whether `limit` solutions or `steps` steps cut the search
// short, and the counts. `mines` and `covered` are what is left on the whole board.
std::tuple<std::int64_t, bool, MineCounts> backtrack(const ClueList& clues, int mines, int covered,
                                                     std::int64_t limit, std::int64_t steps,
                                                     InterruptPoller& poller);

}  // namespace mines
