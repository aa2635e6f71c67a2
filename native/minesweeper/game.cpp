#include "game.hpp"

#include <numeric>
#include <stdexcept>

namespace mines {

Game::Game(const Rules& rules, std::uint64_t seed, Pulse& pulse)
    : now(Position(rules.width, rules.height, rules.mines), pulse),
      mined(now.position.size()),
      shuffle(static_cast<std::size_t>(rules.width) * rules.height) {
    const Position& position = now.position;
    const int start = position.cell_at(rules.start);
    const bool roomy = rules.mines < std::ssize(shuffle) - std::popcount(position[start].unknown);
    std::iota(shuffle.begin(), shuffle.end(), 0);
    Random random{seed};
    int placed = 0;
    for (std::size_t drawn = 0; drawn < shuffle.size(); ++drawn) {
        std::swap(shuffle[drawn], shuffle[drawn + random() % (shuffle.size() - drawn)]);
        const int cell = shuffle[drawn] = position.cell_at(shuffle[drawn]);
        const bool next_to_start =
            std::ranges::find(position.steps, cell - start) != position.steps.end();
        if (placed < rules.mines && cell != start && !(rules.modern && roomy && next_to_start))
            mined[cell] = true, ++placed;
    }
    open(start);
}

void Game::open(int cell) {
    if (mined[cell]) throw std::logic_error("a cell that was proved safe holds a mine");
    int number = 0;
    for (int step : now.position.steps) number += mined[cell + step];
    now.position.open(cell, number);
    ++revealed;
}

bool Game::advance() {
    Position& position = now.position;
    for (;;) {
        position.propagate();
        if (!position.safe.empty()) {
            while (!position.safe.empty()) {
                const int cell = position.safe.back();
                position.safe.pop_back();
                open(cell);
            }
            continue;
        }
        if (now.solved()) return false;
        now.odds.sweep(position);
        bool settled = false;
        for (const Part& part : now.odds.parts()) settled |= settle_certain(part, position);
        if (settled) continue;
        if (!now.odds.weigh(position)) throw std::logic_error("the true layout was not counted");
        if (!now.odds.settle(position)) return true;
    }
}

Played play(Game& game, Chooser& chooser, int jokers) {
    while (game.advance()) {
        const Guess guess = chooser.choose(game.now);
        const auto joker = jokers ? chooser.joker(game.now, guess, jokers) : std::nullopt;
        const int cell = joker.value_or(guess.cell());
        jokers -= joker.has_value();
        if (!game.mined[cell])
            game.open(cell);
        else if (joker)
            game.now.position.settle(cell, true);
        else
            return {false, game.revealed};
    }
    return {true, game.revealed};
}

}  // namespace mines
