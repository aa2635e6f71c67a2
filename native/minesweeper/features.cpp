#include "features.hpp"

#include <cassert>
#include <cmath>

namespace mines {
namespace {

// Cells near the one in hand are bits of an 8x8 patch, in which it lies at row 3 and column 3.
using Patch = std::uint64_t;
constexpr int middle = 27;
constexpr int patch_steps[8] = {-9, -8, -7, -1, 1, 7, 8, 9};

constexpr Patch around(unsigned directions, int bit) {
    const Patch square = (directions & 7) | (directions & 8) << 5 | (directions & 16) << 6 |
                         (directions & 224) << 11;
    return square << (bit - 9);
}

float* put(float* out, std::initializer_list<double> values) {
    for (double value : values) *out++ = static_cast<float>(value);
    return out;
}

}  // namespace

void Survey::look(const Position& position, const Odds& odds) {
    position_ = &position, odds_ = &odds;
    threats.find(position, odds);
}

CellTraits Survey::cell(int cell) const {
    const Position& position = *position_;
    CellTraits traits{cell};
    traits.risk = position.is_unknown(cell) ? risk(cell) : 0;
    traits.relief = threats.relief(cell);
    traits.clues = static_cast<float>(std::popcount(position[cell].numbers));
    traits.clear = traits.least_risk = 1;
    const auto risk_at = [&](int bit) {
        return risk(cell + (bit / 8 - 3) * position.stride + bit % 8 - 3);
    };
    const auto all = [&](Patch cells, bool mines) {
        float chance = 1;
        for_bits(cells, [&](int bit) { chance *= mines ? risk_at(bit) : 1 - risk_at(bit); });
        return chance;
    };

    struct Clue {
        Patch cells;
        int owed;
    } clues[24];
    int clue_count = 0;
    const Patch near = around(position[cell].unknown, middle);
    Patch seen = 0, told = 0;  // `told`: neighbours whose mines a clue already counts.
    for_bits(position[cell].unknown, [&](int direction) {
        const int next = cell + position.steps[direction];
        const float chance = risk(next);
        traits.clear *= 1 - chance;
        traits.spread += chance * (1 - chance);
        traits.least_risk = std::min(traits.least_risk, chance);
        traits.most_risk = std::max(traits.most_risk, chance);
        ++traits.unknowns;
        traits.interiors += !position[next].numbers;
        for_bits(position[next].numbers, [&](int onward) {
            const int bit = middle + patch_steps[direction] + patch_steps[onward];
            if (seen >> bit & 1) return;
            seen |= Patch{1} << bit;
            const Square& clue = position[next + position.steps[onward]];
            const Patch cells = around(clue.unknown, bit) & ~(Patch{1} << middle);
            traits.forces += std::popcount(cells) == clue.owed;
            traits.overlap = std::max<float>(traits.overlap, std::popcount(cells & near));
            if (!(cells & ~near) && !(cells & told))
                told |= cells;
            else if (cells & ~near)
                clues[clue_count++] = {cells, clue.owed};
        });
    });
    traits.dead = told == near;
    if (traits.dead) return traits;

    // The lowest number clears the neighbours that no clue counts. With a clue that reaches
    // further, so does the lowest that this allows, and the highest clears its far cells.
    float low = all(near & ~told, false), high = 0;
    for (const Clue& clue : std::span(clues, clue_count)) {
        const Patch far = clue.cells & ~near;
        const Patch rest = near & ~clue.cells & ~(clue.cells & told ? 0 : told);
        float far_full = std::popcount(far) <= clue.owed ? all(far, true) : 0;
        float far_empty = std::popcount(clue.cells & near) >= clue.owed ? all(far, false) : 0;
        if (clue.owed == 1) {
            far_full = 0;
            for_bits(far, [&](int bit) { far_full += risk_at(bit); });
            far_empty = 1 - far_full;
        }
        low = std::max(low, far_full * all(rest, false));
        high = std::max(high, far_empty * all(rest, true));
    }
    traits.progress = std::min(low + high, 1.0f);
    return traits;
}

GuessTraits Survey::guess(const CellTraits& traits) const {
    const Position& position = *position_;
    int walls = 0;
    for (int step : position.steps) walls += position[traits.cell + step].state == State::blank;
    GuessTraits guess{{}, traits.promise()};
    [[maybe_unused]] float* const end =
        put(guess.values.data(),
            {traits.risk, traits.relief, traits.progress, traits.clear, traits.spread,
             traits.unknowns, traits.interiors, traits.forces, traits.overlap, traits.clues,
             traits.least_risk, traits.most_risk, 1.0 * traits.dead, 1.0 * !traits.clues,
             1.0 * (walls > 0), 1.0 * (walls > 3), odds_->interior_risk,
             std::log1p(position.unknowns), std::log1p(odds_->interior),
             std::log1p(position.unknowns - odds_->interior)});
    assert(end == guess.values.data() + guess.values.size());
    return guess;
}

PositionTraits Survey::whole() {
    PositionTraits traits;
    int live = 0;
    float* out = describe_safe_cells(describe_frontier(describe_board(traits.values.data())), live);
    const std::array<CellTraits, 3> guesses = best_guesses();
    for (const CellTraits& guess : guesses)
        out = put(out, {guess.risk, guess.relief, guess.progress, guess.unknowns, guess.interiors,
                        live ? 0 : guess.promise()});
    assert(out == traits.values.data() + traits.values.size());
    // The chance to survive the next move, with a little of the second choice mixed in.
    const float first = live ? 1 : std::min(guesses[0].promise() / 1.05f, 1.0f);
    const float second = live > 1 ? 1 : std::min(guesses[!live].promise() / 1.05f, 1.0f);
    traits.base = threats.survival * std::max(0.8f * first + 0.2f * second, 0.4f);
    return traits;
}

float* Survey::describe_board(float* out) const {
    const Position& position = *position_;
    const int s = position.stride, last_row = position.height * s;
    int edge = 0, corners = 0;
    for (int column = 1; column <= position.width; ++column)
        edge += position.is_interior(s + column) + position.is_interior(last_row + column);
    for (int row = s; row <= last_row; row += s)
        edge += position.is_interior(row + 1) + position.is_interior(row + position.width);
    for (int row : {s, last_row})
        for (int column : {1, position.width}) corners += position.is_interior(row + column);
    const double bits = odds_->layouts.log2(), inside = odds_->interior ? odds_->interior_risk : 0;
    const double opened = position.width * position.height - position.unknowns;
    return put(out,
               {std::log1p(position.unknowns), std::log1p(odds_->interior), std::log1p(opened),
                std::log1p(position.mines_left), std::log1p(bits), bits, 1 / (1 + bits), inside,
                inside * inside * odds_->interior, inside * inside * edge,
                1.0 * position.mines_left / position.unknowns, 1.0 * corners,
                std::log(threats.survival), threats.pairs[0], threats.pairs[1], threats.pairs[2],
                threats.pairs[3], threats.squares_low, threats.squares_high});
}

// A *pocket* is a cell with no interior neighbour. A part is *closed* if it holds nothing else.
float* Survey::describe_frontier(float* out) {
    const Position& position = *position_;
    float cells = 0, doubt = 0, pockets = 0, lonely[3] = {}, low = 0, parts = 0, closed_loss = 0;
    float fixed_loss = 0, edge = 0;
    by_risk_.clear();
    for (const Part& part : odds_->parts()) {
        bool closed = true;
        float least = 1;
        for (int cell : part.cells) {
            if (position[cell].state == State::safe && position[cell].unknown) closed = false;
            if (!position.is_unknown(cell)) continue;
            const float chance = risk(cell), variance = chance * (1 - chance);
            bool pocket = true;
            position.for_unknown_around(cell,
                                        [&](int next) { pocket &= position[next].numbers > 0; });
            const int unknowns = std::popcount(position[cell].unknown);
            if (unknowns < 4) lonely[std::max(unknowns, 1) - 1] += variance;
            ++cells, doubt += variance, pockets += pocket * variance;
            low += std::max(0.2f - chance, 0.0f);
            const int row = cell / position.stride, column = cell % position.stride;
            if (row == 1 || row == position.height || column == 1 || column == position.width)
                edge += variance;
            closed &= pocket;
            least = std::min(least, chance);
            by_risk_.emplace_back(chance, cell);
        }
        if (least == 1) continue;
        ++parts;
        if (closed) (part.last().length() > 1 ? closed_loss : fixed_loss) += least;
    }
    return put(out, {std::log1p(cells), std::log1p(doubt), pockets, lonely[0], lonely[1], lonely[2],
                     std::log1p(low), parts, closed_loss, fixed_loss, edge,
                     std::log1p(odds_->most - odds_->fewest)});
}

float* Survey::describe_safe_cells(float* out, int& live) {
    constexpr int enough = 10;
    float stuck = 1, no_opening = 1, interiors = 0, spread = 0, overlap = 0;
    CellTraits best;
    next_safe.reset();
    for (int safe : position_->safe) {
        if ((*position_)[safe].state != State::safe || live == enough) continue;
        const CellTraits traits = cell(safe);
        if (traits.dead) continue;
        ++live;
        stuck *= 1 - traits.progress;
        if (traits.interiors) no_opening *= 1 - traits.clear;
        interiors += traits.interiors, spread += traits.spread, overlap += traits.overlap;
        if (!next_safe || traits.progress > best.progress) best = traits, next_safe = safe;
    }
    return put(out, {1.0 * (live > 0), 1.0 * (live > 1), 1.0 * (live > 2), std::log1p(live), stuck,
                     no_opening, std::log1p(interiors), std::log1p(spread), std::log1p(overlap),
                     best.progress, best.clear, best.unknowns, best.interiors, best.overlap,
                     best.most_risk});
}

// The most promising live cells, from the safest of the frontier and an untouched corner.
std::array<CellTraits, 3> Survey::best_guesses() {
    const Position& position = *position_;
    std::array<CellTraits, 3> best;
    const auto offer = [&](CellTraits traits) {
        if (traits.dead) return false;
        for (CellTraits& kept : best)
            if (traits.promise() > kept.promise()) std::swap(traits, kept);
        return true;
    };
    const auto sorted = by_risk_.begin() + std::min<std::ptrdiff_t>(std::ssize(by_risk_), 10);
    std::partial_sort(by_risk_.begin(), sorted, by_risk_.end());
    int live = 0;
    for (auto next = by_risk_.begin(); next != sorted && live < 5; ++next)
        live += offer(cell(next->second));
    int inside = 0;
    for (int row : {position.stride, position.height * position.stride})
        for (int column : {1, position.width})
            if (inside < 2 && position.is_interior(row + column))
                inside += offer(cell(row + column));
    for (int next = 0; next < position.size() && odds_->interior && !inside; ++next)
        if (position.is_interior(next)) inside += offer(cell(next));
    return best;
}

}  // namespace mines
