#include "lookahead.hpp"

namespace mines {
namespace {

constexpr std::int64_t budget_of_a_recount = 100'000;
constexpr double rare = 0.002;       // Numbers left with so little chance are not looked at...
constexpr double worth_depth = 0.03;  // ...and only those with this much are looked beyond.

}  // namespace

bool Insight::count(std::int64_t budget) {
    if (odds.sweep(position, budget) || !odds.weigh(position)) return false;
    odds.settle(position);
    return true;
}

std::vector<Option> Lookahead::shortlist(const Insight& now, int most, double margin) const {
    const Position& position = now.position;
    std::vector<Option> options;
    double best = 0;
    for (int cell = 0; cell < position.size(); ++cell) {
        if (!position.is_unknown(cell)) continue;
        const double hope = (1 - now.odds.risk(cell)) * (1 + now.survey.threats.relief(cell));
        options.push_back({cell, hope});
        // A cell with no unknown neighbour is dead, and must not set the bar.
        if (position[cell].unknown) best = std::max(best, hope);
    }
    // Far from the frontier, all cells in the open are alike, as are all those along an edge.
    int plain_seen[9] = {};
    std::erase_if(options, [&](const Option& option) {
        if (option.worth < 0.8 * best) return true;
        const int unknowns = std::popcount(position[option.cell].unknown);
        bool plain = !position[option.cell].numbers && (unknowns == 8 || unknowns == 5);
        if (plain)
            position.for_unknown_around(option.cell,
                                        [&](int next) { plain &= !position[next].numbers; });
        return plain && plain_seen[unknowns]++ >= (unknowns == 8 ? 1 : 2);
    });
    for (Option& option : options) {
        const CellTraits traits = now.survey.cell(option.cell);
        option.worth = judge_.guess(now.survey.guess(traits)) * (traits.dead ? 0.5 : 1);
        option.progress = traits.progress;
    }
    pulse_.beat(100 * std::ssize(options));
    std::ranges::stable_sort(options, std::greater{}, &Option::worth);
    while (std::ssize(options) > most || options.back().worth < options[0].worth * (1 - margin))
        options.pop_back();
    return options;
}

Option Lookahead::weigh(const Insight& now, int cell, int depth, int follow_ups) {
    const Square square = now.position[cell];
    const double safety = now.position.is_unknown(cell) ? 1 - now.odds.risk(cell) : 1;
    Option option{cell, 0};
    double left = safety, last = 0;
    int numbers = 0;
    for (int mines = 0; mines <= std::popcount(square.unknown) && left > rare * safety; ++mines) {
        Insight& after = scratch(now, depth);
        after.position.open(cell, mines - square.owed);
        pulse_.beat(4 * now.position.size());
        if (!after.count(budget_of_a_recount)) continue;
        if (!after.odds.exact) return {cell, 0};
        const double chance = ratio(after.odds.layouts, now.odds.layouts);
        last = value(after, chance > worth_depth ? depth : 0, follow_ups);
        option.worth += chance * last;
        if (after.solved() || after.survey.next_safe) option.progress += chance / safety;
        left -= chance;
        ++numbers;
    }
    option.worth += std::max(left, 0.0) * last;
    // A dead cell only loses layouts, whatever the judge makes of what is left.
    if (numbers == 1 && left < 1e-9 && safety < 1 && !option.progress) option.worth /= 2;
    return option;
}

double Lookahead::worth_of_mine(const Insight& now, int cell) {
    Insight& after = scratch(now, 0);
    after.position.settle(cell, true);
    return after.count(budget_of_a_recount) && after.odds.exact ? value(after, 0, 0) : 0;
}

Insight& Lookahead::scratch(const Insight& now, int depth) {
    while (std::ssize(stack_) <= depth) stack_.emplace_back(now.position, pulse_);
    stack_[depth].position = now.position;
    return stack_[depth];
}

double Lookahead::value(Insight& after, int depth, int follow_ups) {
    if (after.solved()) return 1;
    after.survey.look(after.position, after.odds);
    const double judged = std::min(judge_.position(after.survey.whole()), 1.0);
    if (!depth) return judged;
    if (const auto safe = after.survey.next_safe)
        return weigh(after, *safe, depth - 1, follow_ups).worth;
    if (const auto forced = forced_guess(after.position))
        return weigh(after, *forced, depth - 1, follow_ups).worth;
    double best = 0;
    for (const Option& option : shortlist(after, follow_ups, 0.015))
        best = std::max(best, weigh(after, option.cell, depth - 1, follow_ups).worth);
    return std::max(best, 0.8 * judged);
}

}  // namespace mines
