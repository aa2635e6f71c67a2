// What a player knows of a board. It holds no hidden mine, and nothing that chooses a move is
// given more than this.
//
// The words that all of these kernels use:
//   cell       an index into a grid with a blank border, so that each real cell has 8 neighbours
//   clue       an open cell that still touches unknown ones
//   frontier   the unknown cells that touch a clue
//   interior   the other unknown cells
//   component  frontier cells that are linked by shared clues
//   solution   a placement of mines on one component that fits its clues
//   layout     a placement of all the mines that fits every clue and the total
//   risk       the share of the layouts that have a mine on a cell
//
// Each stage builds on those before it: component_graph, path_counts and probabilities count the
// layouts; fifty_fifty, endgame and lookahead evaluate guesses; guess_policy picks one; game plays.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace mines {

enum class CellState : std::uint8_t {
    unknown,
    mine,
    safe,  // Proved, but not yet opened.
    open,
    blank,  // No mine and no number, like the border.
};

// One cell's state, and a summary of its neighbours that `Position` keeps up to date.
struct CellInfo {
    CellState state = CellState::blank;
    std::int8_t mines_needed = 0;     // Its number (0 until open) less the known mines around it.
    std::uint8_t unknown_around = 0;  // A bit for each direction whose neighbour is unknown.
    std::uint8_t open_around = 0;     // A bit for each direction whose neighbour is open.
};

// Calls `visit` with the index of each set bit, lowest first.
template <class Word, class Visit>
void for_bits(Word bits, Visit visit) {
    for (; bits; bits = static_cast<Word>(bits & (bits - 1))) visit(std::countr_zero(bits));
}

class Position {
public:
    // An untouched board.
    Position(int width, int height, int mines);
    // `symbols` are those of rules.py, row by row.
    Position(std::string_view symbols, int width, int mines);

    int width, height, stride;
    std::array<int, 8> offsets;  // To each neighbour, row by row: direction 7 - d is opposite d.
    int mines_left;              // Among the unknown cells.
    int unknowns;                // How many cells are unknown.
    std::vector<int> clues;      // May hold cells that are clues no longer.
    std::vector<int> safe;       // Cells that have been proved safe, for the player to open.

    const CellInfo& operator[](int cell) const { return cells_[cell]; }
    // The number of cells, the border's included.
    int size() const { return static_cast<int>(cells_.size()); }
    // Convert from and to Python's index, row * width + column, which has no border.
    int cell_at(int index) const { return (index / width + 1) * stride + index % width + 1; }
    int index_of(int cell) const { return (cell / stride - 1) * width + cell % stride - 1; }
    bool is_unknown(int cell) const { return cells_[cell].state == CellState::unknown; }
    bool is_interior(int cell) const { return is_unknown(cell) && !cells_[cell].open_around; }

    template <class Visit>
    void for_unknown_around(int cell, Visit visit) const {
        for_bits(cells_[cell].unknown_around,
                 [&](int direction) { visit(cell + offsets[direction]); });
    }
    template <class Visit>
    void for_numbers_around(int cell, Visit visit) const {
        for_bits(cells_[cell].open_around,
                 [&](int direction) { visit(cell + offsets[direction]); });
    }

    // Records that an unknown cell is a mine, or is safe.
    void assign(int cell, bool mine);
    // Records the number that an unknown or safe cell has shown.
    void open(int cell, int number);
    // Assigns the cells of each clue that needs no more mines, or needs a mine on all of them,
    // until nothing changes. Returns a clue that cannot be met, if it finds one.
    std::optional<int> propagate();

private:
    std::vector<CellInfo> cells_;
    std::vector<int> pending_;  // The clues that have changed since `propagate` last saw them.
};

}  // namespace mines
