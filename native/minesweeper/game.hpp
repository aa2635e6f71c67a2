// Whole games. Only this file knows where the mines are: the chooser is given the position alone.
#pragma once

#include "guess_policy.hpp"

namespace mines {

// SplitMix64, as in field.py.
struct Random {
    std::uint64_t state;

    std::uint64_t operator()() {
        std::uint64_t bits = state += 0x9E3779B97F4A7C15;
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
        return bits ^ bits >> 31;
    }
};

struct Rules {
    int width, height, mines;
    int start;  // The first click: row * width + column.
    bool modern;
};

class Game {
public:
    // Deals the mines that field.py deals from this seed, and makes the first click.
    Game(const Rules& rules, std::uint64_t seed, Pulse& pulse);

    // Opens every cell that can be proved safe. False once the game is won; else `now` is ready
    // for the chooser.
    bool advance();
    // The cell must hold no mine.
    void open(int cell);

    Insight now;
    std::vector<char> mined;   // By cell.
    std::vector<int> shuffle;  // All the cells. The first that are not spared hold the mines.
    int revealed = 0;
};

struct Played {
    bool won;
    int revealed;
};

Played play(Game& game, Chooser& chooser, int jokers);

}  // namespace mines
