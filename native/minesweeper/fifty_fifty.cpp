#include "fifty_fifty.hpp"

namespace mines {
namespace {

bool is_wall(const Position& position, int cell) {
    return position[cell].state == State::mine || position[cell].state == State::blank;
}

bool touch(const Position& position, int a, int b) {
    return std::ranges::find(position.steps, a - b) != position.steps.end();
}

// Whether a clue allows at most one mine on these two cells, which touch the same clues.
bool never_both(const Position& position, int cell) {
    bool found = false;
    position.for_numbers_around(cell, [&](int clue) { found |= position[clue].owed == 1; });
    return found;
}

// The cells that clues of one mine on two cells link to this one, with sides that alternate.
std::vector<std::pair<int, int>> chain_from(const Position& position, int start) {
    constexpr std::size_t longest = 24;
    std::vector<std::pair<int, int>> chain{{start, 1}};
    for (std::size_t done = 0; done < chain.size() && chain.size() < longest; ++done) {
        const int side = chain[done].second;
        position.for_numbers_around(chain[done].first, [&](int clue) {
            if (std::popcount(position[clue].unknown) != 2) return;
            position.for_unknown_around(clue, [&](int cell) {
                if (std::ranges::find(chain, cell, &std::pair<int, int>::first) == chain.end())
                    chain.emplace_back(cell, -side);
            });
        });
    }
    return chain;
}

// Whether swapping the two sides of a chain changes neither the total nor any number.
bool is_blind(const Position& position, std::span<const std::pair<int, int>> chain) {
    int total = 0;
    for (const auto& [cell, side] : chain) {
        total += side;
        for (int step : position.steps) {
            const int witness = cell + step;
            if (is_wall(position, witness)) continue;
            int seen = 0;
            bool member = false;
            for (const auto& [other, other_side] : chain) {
                member |= other == witness;
                if (touch(position, other, witness)) seen += other_side;
            }
            if (seen && !member) return false;
        }
    }
    return total == 0;
}

}  // namespace

std::optional<int> forced_guess(const Position& position) {
    for (int clue : position.clues) {
        if (position[clue].owed != 1) continue;
        std::optional<int> found;
        position.for_unknown_around(clue, [&](int cell) {
            if (found) return;
            if (std::popcount(position[clue].unknown) == 2 &&
                is_blind(position, chain_from(position, cell)))
                found = cell;
            for (int step : {1, position.stride}) {
                const std::pair<int, int> pair[] = {{cell, 1}, {cell + step, -1}};
                if (position.is_unknown(cell + step) && touch(position, clue, cell + step) &&
                    is_blind(position, pair))
                    found = cell;
            }
        });
        if (found) return found;
    }
    return std::nullopt;
}

void Threats::find(const Position& position, const Odds& odds) {
    const int size = position.size(), s = stride_ = position.stride;
    for (auto* values : {&walls_, &doubts_, &columns_, &rows_, &signs_}) values->resize(size + s);
    for (auto* values : {&across_, &down_, &square_}) values->assign(size + s + 1, 0);
    float *const wall = walls_.data(), *const doubt = doubts_.data(), *const sign = signs_.data();
    float *const rows = rows_.data(), *const columns = columns_.data();
    const float by_state[] = {static_cast<float>(odds.interior_risk), 1, 0, 0, 1};
    for (int cell = 0; cell < size; ++cell) wall[cell] = by_state[int(position[cell].state)];
    for (const Part& part : odds.parts())
        for (int cell : part.cells) wall[cell] = static_cast<float>(odds.risk(cell));

    // These loops have no branches, so that they vectorise. Few cells pass them.
    const int first = s + 1, end = size - s - 1;
    for (int n = 0; n < size; ++n) doubt[n] = position.is_unknown(n);
    for (int n = 1; n < size - 1; ++n) rows[n] = wall[n - 1] * wall[n] * wall[n + 1];
    for (int n = s; n < size - s; ++n) columns[n] = wall[n - s] * wall[n] * wall[n + s];
    const auto across = [=](int n) { return doubt[n + 1] * columns[n - 1] * columns[n + 2]; };
    const auto down = [=](int n) { return doubt[n + s] * rows[n - s] * rows[n + 2 * s]; };
    const auto corners = [=](int n) {
        return doubt[n + 1] * doubt[n + s] * wall[n - s - 1] * wall[n - s + 2] *
               wall[n + 2 * s - 1] * wall[n + 2 * s + 2];
    };
    for (int n = first; n < end; ++n) sign[n] = across(n) + down(n);
    for (int n = first; n < end - 1; ++n) sign[n] += corners(n) / 8;

    // The network is told of the faint threats along an untouched edge by that edge's length.
    const auto inside = static_cast<float>(odds.interior ? odds.interior_risk : 0);
    const float faint = std::min(1.3f * inside * inside * inside + 0.004f, 0.1f);
    survival = 1, pairs = {}, squares_low = squares_high = 0;
    for (int cell = first; cell < end; ++cell) {
        if (sign[cell] * doubt[cell] < faint) continue;
        if (across(cell) > faint) across_[cell + s] = pair(position, cell, cell + 1, across(cell));
        if (down(cell) > faint) down_[cell + s] = pair(position, cell, cell + s, down(cell));
        if (!position.is_unknown(cell + s + 1) || corners(cell) < 0.1f) continue;
        const float a = wall[cell], b = wall[cell + 1], c = wall[cell + s], d = wall[cell + s + 1];
        const float diagonal = a * d * (1 - b) * (1 - c) + b * c * (1 - a) * (1 - d);
        squares_low += square_[cell + s] = diagonal * corners(cell) / 2;
        squares_high += std::min({a, b, c, d, 1 - a, 1 - b, 1 - c, 1 - d}) * corners(cell);
    }
}

float Threats::pair(const Position& position, int cell, int other, float walls) {
    const float risk = (walls_[cell] + walls_[other]) / 2;
    const float loss = walls * (never_both(position, cell) ? risk : risk * (1 - risk));
    survival *= 1 - loss;
    pairs[walls > 0.999f ? 0 : walls > 0.3f ? 1 : walls > 0.06f ? 2 : 3] += loss;
    return loss;
}

float Threats::relief(int cell) const {
    // The patterns are stored a row down, so that those above the first row can be asked for.
    const int s = stride_, at = cell + s;
    float sum = across_[at] + across_[at - 1] + down_[at] + down_[at - s];
    sum += square_[at] + square_[at - 1] + square_[at - s] + square_[at - s - 1];
    for (int side : {-1, 0, 1}) {
        sum += across_[at + side * s + 1] + across_[at + side * s - 2];
        sum += down_[at + s + side] + down_[at - 2 * s + side];
    }
    return sum;
}

}  // namespace mines
