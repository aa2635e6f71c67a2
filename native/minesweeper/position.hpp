// What a player knows of a board. It holds no hidden mine, and nothing that chooses a move is
// given more than this.
//
// A cell is an index into a grid that has a blank border, so every real cell has eight neighbours.
// A *clue* is an open cell that still touches unknown ones.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace mines {

enum class State : std::uint8_t {
    unknown,
    mine,
    safe,   // Proved, but not yet opened.
    open,
    blank,  // No mine and no number, like the border.
};

struct Square {
    State state = State::blank;
    std::int8_t owed = 0;      // The number, if open, less the known mines around.
    std::uint8_t unknown = 0;  // A bit for each direction in which the neighbour is unknown...
    std::uint8_t numbers = 0;  // ...and for each in which it is open.
};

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
    std::array<int, 8> steps;  // Row by row, so direction 7 - d is the opposite of d.
    int mines_left;            // Among the unknown cells.
    int unknowns;
    std::vector<int> clues;    // May hold cells that are clues no longer.
    std::vector<int> safe;     // Cells that have been proved safe, for the player to take.

    const Square& operator[](int cell) const { return squares_[cell]; }
    int size() const { return static_cast<int>(squares_.size()); }
    int cell_at(int index) const { return (index / width + 1) * stride + index % width + 1; }
    int index_of(int cell) const { return (cell / stride - 1) * width + cell % stride - 1; }
    bool is_unknown(int cell) const { return squares_[cell].state == State::unknown; }
    bool is_interior(int cell) const { return is_unknown(cell) && !squares_[cell].numbers; }

    template <class Visit>
    void for_unknown_around(int cell, Visit visit) const {
        for_bits(squares_[cell].unknown, [&](int direction) { visit(cell + steps[direction]); });
    }
    template <class Visit>
    void for_numbers_around(int cell, Visit visit) const {
        for_bits(squares_[cell].numbers, [&](int direction) { visit(cell + steps[direction]); });
    }

    // Records that an unknown cell is a mine, or is safe.
    void settle(int cell, bool mine);
    void open(int cell, int number);
    // Follows one number at a time until nothing changes. Returns one that cannot be met, if any.
    std::optional<int> propagate();

private:
    std::vector<Square> squares_;
    std::vector<int> waiting_;
};

}  // namespace mines
