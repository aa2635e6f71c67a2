#include "position.hpp"

#include <algorithm>

namespace mines {
namespace {

constexpr std::uint8_t back(int direction) { return static_cast<std::uint8_t>(128 >> direction); }

}  // namespace

Position::Position(int columns, int rows, int mines)
    : width(columns),
      height(rows),
      stride(columns + 2),
      steps{-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1},
      mines_left(mines),
      unknowns(columns * rows),
      squares_(static_cast<std::size_t>(stride) * (rows + 2)) {
    for (int row = 1; row <= height; ++row) {
        const int vertical = (row > 1 ? 0xFF : 0xF8) & (row < height ? 0xFF : 0x1F);
        for (int column = 1; column <= width; ++column) {
            const int level = (column > 1 ? 0xFF : 0xD6) & (column < width ? 0xFF : 0x6B);
            squares_[row * stride + column] = {State::unknown, 0,
                                               static_cast<std::uint8_t>(vertical & level), 0};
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
                settle(cell, symbol == '*');
                if (symbol == 'X') squares_[cell].state = State::blank;
            }
        }
    }
    safe.clear();
}

void Position::settle(int cell, bool mine) {
    squares_[cell].state = mine ? State::mine : State::safe;
    --unknowns;
    mines_left -= mine;
    if (!mine) safe.push_back(cell);
    for (int direction = 0; direction < 8; ++direction) {
        Square& next = squares_[cell + steps[direction]];
        next.unknown = static_cast<std::uint8_t>(next.unknown & ~back(direction));
        next.owed = static_cast<std::int8_t>(next.owed - mine);
    }
    for_numbers_around(cell, [&](int clue) {
        if (squares_[clue].unknown || squares_[clue].owed) waiting_.push_back(clue);
    });
}

void Position::open(int cell, int number) {
    if (is_unknown(cell)) {
        settle(cell, false);
        safe.pop_back();
    }
    Square& square = squares_[cell];
    square.state = State::open;
    square.owed = static_cast<std::int8_t>(square.owed + number);
    for (int direction = 0; direction < 8; ++direction)
        squares_[cell + steps[direction]].numbers |= back(direction);
    if (square.unknown) clues.push_back(cell);
    waiting_.push_back(cell);
}

std::optional<int> Position::propagate() {
    while (!waiting_.empty()) {
        const int clue = waiting_.back();
        waiting_.pop_back();
        const Square square = squares_[clue];
        const int room = std::popcount(square.unknown);
        if (square.owed < 0 || square.owed > room) return clue;
        if (square.owed == 0 || square.owed == room)
            for_unknown_around(clue, [&](int cell) { settle(cell, square.owed > 0); });
    }
    return std::nullopt;
}

}  // namespace mines
