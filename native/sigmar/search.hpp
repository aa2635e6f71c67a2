// The complete search for Sigmar's Garden. games/sigmar/solve/search.py explains the method.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace sigmar {

enum class Verdict { won, lost, undecided };

struct Outcome {
    Verdict verdict;
    std::vector<std::vector<int>> moves;  // Cells count from 0 to 90, row by row.
    std::uint64_t positions;  // How many were searched.
};

// Searches at most `budget` positions. `kinds` has 91 bytes, numbered as in rules.KINDS.
// `poll` is called now and then, and may throw to interrupt the search.
Outcome search(std::string_view kinds, bool old_rules, std::uint64_t budget, void (*poll)());

}  // namespace sigmar
