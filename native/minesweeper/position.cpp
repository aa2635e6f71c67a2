#include "position.hpp"

#include <algorithm>

namespace mines {
namespace {

// The bit by which the neighbour in this direction refers back to the cell.
constexpr std::uint8_t opposite_bit(int direction) {
    return static_cast<std::uint8_t>(128 >> direction);
}

}  // namespace

Position::Position(int columns, int rows, int mines)
    : width(columns),
      height(rows),
      stride(columns + 2),
      offsets{-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1},
      mines_left(mines),
      unknowns(columns * rows),
      cells_(static_cast<std::size_t>(stride) * (rows + 2)) {
    for (int row = 1; row <= height; ++row) {
        // The masks leave out the directions that lead off the board.
        const int vertical = (row > 1 ? 0xFF : 0xF8) & (row < height ? 0xFF : 0x1F);
        for (int column = 1; column <= width; ++column) {
            const int horizontal = (column > 1 ? 0xFF : 0xD6) & (column < width ? 0xFF : 0x6B);
            cells_[row * stride + column] = {CellState::unknown, 0,
                                             static_cast<std::uint8_t>(vertical & horizontal), 0};
        }
    }
}

Position::Position(std::string_view symbols, int columns, int mines)
    : Position(columns, static_cast<int>(symbols.size()) / columns, mines) {
    for (int row = 0; row < height; ++row) {
        for (int column = 0; column < width; ++column) {
            const char symbol = symbols[row * width + column];
            const int cell = (row + 1) * stride + column + 1;
            if (symbol >= '0' && symbol <= '8') {
                open(cell, symbol - '0');
            } else if (symbol == '*' || symbol == 'X') {
                assign(cell, symbol == '*');
                if (symbol == 'X') cells_[cell].state = CellState::blank;
            }
        }
    }
    safe.clear();
}

void Position::assign(int cell, bool mine) {
    cells_[cell].state = mine ? CellState::mine : CellState::safe;
    --unknowns;
    mines_left -= mine;
    if (!mine) safe.push_back(cell);
    for (int direction = 0; direction < 8; ++direction) {
        CellInfo& next = cells_[cell + offsets[direction]];
        next.unknown_around =
            static_cast<std::uint8_t>(next.unknown_around & ~opposite_bit(direction));
        next.mines_needed = static_cast<std::int8_t>(next.mines_needed - mine);
    }
    for_numbers_around(cell, [&](int clue) {
        if (cells_[clue].unknown_around || cells_[clue].mines_needed) pending_.push_back(clue);
    });
}

void Position::open(int cell, int number) {
    if (is_unknown(cell)) {
        assign(cell, false);
        safe.pop_back();
    }
    CellInfo& info = cells_[cell];
    info.state = CellState::open;
    info.mines_needed = static_cast<std::int8_t>(info.mines_needed + number);
    for (int direction = 0; direction < 8; ++direction)
        cells_[cell + offsets[direction]].open_around |= opposite_bit(direction);
    if (info.unknown_around) clues.push_back(cell);
    pending_.push_back(cell);
}

std::optional<int> Position::propagate() {
    while (!pending_.empty()) {
        const int clue = pending_.back();
        pending_.pop_back();
        const CellInfo info = cells_[clue];
        const int cells_left = std::popcount(info.unknown_around);
        if (info.mines_needed < 0 || info.mines_needed > cells_left) return clue;
        if (info.mines_needed == 0 || info.mines_needed == cells_left)
            for_unknown_around(clue, [&](int cell) { assign(cell, info.mines_needed > 0); });
    }
    return std::nullopt;
}

}  // namespace mines
