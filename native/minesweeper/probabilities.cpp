#include "probabilities.hpp"

#include <cmath>

#include "estimate.hpp"

namespace mines {

std::optional<int> Odds::sweep(Position& position, std::int64_t budget) {
    if (const auto broken = position.propagate()) return broken;
    std::erase_if(position.clues, [&](int clue) { return !position[clue].unknown; });
    homes.assign(position.size(), {});
    risks_.resize(position.size());
    budget_ = budget;
    part_count_ = 0;
    fewest = most = 0;
    interior = position.unknowns;
    exact = true;
    sweeper.begin(position);
    for (int clue : position.clues) {
        if (sweeper.taken(clue)) continue;
        if (part_count_ == parts_.size()) parts_.emplace_back();
        const int id = static_cast<int>(part_count_++);
        Part& part = parts_[id];
        // One hopeless part must leave something for the others.
        sweeper.sweep(position, clue, budget / 2, part);
        if (part.verdict == Part::Verdict::impossible) return clue;
        budget = std::max<std::int64_t>(budget - part.spent, 0);
        interior -= static_cast<int>(part.cells.size());
        if (part.verdict == Part::Verdict::too_hard) {
            for (int cell : part.cells) homes[cell].part = id;
            most += static_cast<int>(part.cells.size());
            exact = false;
            continue;
        }
        for (int box = 0; box < static_cast<int>(part.boxes.size()); ++box)
            for (int cell : part.cells_of(part.boxes[box])) homes[cell] = {id, box};
        fewest += part.last().fewest;
        most += part.last().most;
    }
    return std::nullopt;
}

bool Odds::weigh(const Position& position) {
    if (position.mines_left < fewest || position.mines_left > most + interior) return false;
    if (!exact || !affordable()) {
        exact = false;
        estimate(position, static_cast<double>(position.mines_left) / position.unknowns, true);
        return true;
    }
    if (position.unknowns <= most_cells_for_doubles) return count(position, small_);
    Workspace<Wide> large;
    return count(position, large);
}

void Odds::weigh_by_density(const Position& position, double density) {
    estimate(position, density, false);
}

bool Odds::affordable() const {
    std::int64_t entries = 0, products = 0, length = 1;
    for (const Part& part : parts()) {
        products += length * part.last().length();
        length += part.last().length() - 1;
        entries += part.entries + length;
    }
    const std::int64_t allowed = budget_ + 100'000;
    return entries <= 3 * allowed && products <= 12 * allowed;
}

template <class Count>
bool Odds::count(const Position& position, Workspace<Count>& space) {
    if (space.tallies.size() < part_count_) space.tallies.resize(part_count_);
    space.chain.clear();
    for (std::size_t id = 0; id < part_count_; ++id) {
        const Part& part = parts_[id];
        space.tallies[id].forward(part);
        space.chain.push(space.tallies[id].at(part.last()));
        pulse_.beat(part.entries + std::ssize(space.chain.product().ways) * part.last().length());
    }
    space.interior.reset(interior, position.mines_left, fewest, most);
    const Count all = space.chain.layouts(space.interior);
    if (!all) return false;
    layouts = all;
    interior_risk = space.chain.share(space.interior);
    for (std::size_t id = 0; id < part_count_; ++id) {
        const Part& part = parts_[id];
        space.tallies[id].backward(part, space.chain.rest(id), space.scratch,
                                   [&](const Box& box, double risk) {
                                       for (int cell : part.cells_of(box)) risks_[cell] = risk;
                                   });
        pulse_.beat(part.entries);
    }
    return true;
}

// Without the total the parts are independent. To stand in for it, the odds of a mine are moved
// by the secant method until the expected mines match it.
void Odds::estimate(const Position& position, double density, bool fit_total) {
    constexpr int rounds = 8;
    constexpr double most_log_odds = 9;
    layouts = {};
    Beliefs beliefs(position, parts(), pulse_);
    density = std::clamp(density, 1e-4, 1 - 1e-4);
    double log_odds = std::log(density / (1 - density)), last_log_odds = 0, last_excess = 0;
    for (int round = 0; round < rounds; ++round) {
        const double odds = std::exp(log_odds);
        interior_risk = odds / (1 + odds);
        beliefs.refine(odds, fit_total ? 4 : 4 * rounds, risks_);
        double excess = interior * interior_risk - position.mines_left;
        for (const Part& part : parts()) {
            if (part.verdict == Part::Verdict::swept) weigh_alone(part, odds, risks_, pulse_);
            for (int cell : part.cells) excess += risks_[cell];
        }
        if (!fit_total) return;
        // The expected mines never rise faster than they would if no clue bound the cells.
        const double steepest = position.unknowns / 4.0;
        double slope = position.unknowns * density * (1 - density);
        if (round && log_odds != last_log_odds)
            slope = (excess - last_excess) / (log_odds - last_log_odds);
        last_log_odds = log_odds, last_excess = excess;
        log_odds -= std::clamp(excess / std::clamp(slope, steepest / 50, steepest), -1.0, 1.0);
        log_odds = std::clamp(log_odds, -most_log_odds, most_log_odds);
    }
}

bool Odds::settle(Position& position) const {
    const int before = position.unknowns;
    const auto settle_one = [&](int cell) {
        if (risk(cell) == 0 || risk(cell) == 1) position.settle(cell, risk(cell) == 1);
    };
    for (const Part& part : parts())
        for (int cell : part.cells) settle_one(cell);
    if (interior && (interior_risk == 0 || interior_risk == 1))
        for (int cell = 0; cell < position.size(); ++cell)
            if (position.is_unknown(cell)) settle_one(cell);
    return position.unknowns < before;
}

bool settle_certain(const Part& part, Position& position) {
    const int before = position.unknowns;
    for (const Box& box : part.boxes)
        if (box.counts == 1 || box.counts == 1u << box.size)
            for (int cell : part.cells_of(box)) position.settle(cell, box.counts != 1);
    return position.unknowns < before;
}

}  // namespace mines
