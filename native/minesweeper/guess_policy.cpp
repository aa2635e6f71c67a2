#include "guess_policy.hpp"

namespace mines {
namespace {

constexpr int steps_a_layout = 2000;         // Of an endgame's search, at the most layouts.
constexpr int most_cells_to_look_ahead = 40'000;

void sort_by_worth(std::vector<Option>& options) {
    std::ranges::stable_sort(options, std::greater{}, &Option::worth);
}

}  // namespace

Guess Chooser::choose(Insight& now) {
    const Position& position = now.position;
    if (const auto cell = forced_guess(position)) return {Method::forced, {{*cell, 0}}};
    if (now.odds.parts().size() > 1 || now.odds.interior)
        for (const Part& part : now.odds.parts())
            if (const auto move = perfect(list_isolated(position, part, effort_.layouts)))
                return {Method::isolated, {*move}};
    if (const auto move = perfect(list_position(position, now.odds, effort_.layouts)))
        return {Method::endgame, {*move}};

    now.survey.look(position, now.odds);
    auto options = lookahead.shortlist(now, effort_.candidates, 0.008 * effort_.candidates);
    if (!now.odds.exact || position.size() > most_cells_to_look_ahead)
        return {Method::safest, {options[0]}};
    for (Option& option : options) option = lookahead.weigh(now, option.cell, 0, 0);
    sort_by_worth(options);
    if (options[0].worth == 0) return {Method::safest, {options[0]}};
    if (play_out(now, options)) return {Method::played_out, options};
    deepen(now, options);
    return {Method::look_ahead, options};
}

std::optional<Option> Chooser::perfect(const std::optional<Layouts>& layouts) {
    if (!layouts) return std::nullopt;
    Endgame endgame(*layouts, {std::int64_t{steps_a_layout} * effort_.layouts}, pulse_);
    int bit = 0;
    const double wins = endgame.wins(bit);
    if (endgame.exhausted()) return std::nullopt;
    return Option{layouts->cells[bit], wins / static_cast<double>(layouts->masks.size())};
}

bool Chooser::play_out(const Insight& now, std::vector<Option>& options) {
    constexpr double margin = 0.02;
    if (options.size() < 2 || options[1].worth < options[0].worth * (1 - margin)) return false;
    const auto layouts = list_position(now.position, now.odds, effort_.many_layouts);
    if (!layouts) return false;
    Endgame endgame(*layouts, {std::int64_t{steps_a_layout} * effort_.many_layouts, 24, 2}, pulse_);
    std::vector<Option> played;
    int best = 0;
    for (const Option& option : options) {
        if (option.worth < options[0].worth * (1 - margin)) break;
        const auto bit = std::ranges::find(layouts->cells, option.cell) - layouts->cells.begin();
        const int wins = endgame.wins_after(static_cast<int>(bit), best + 1);
        if (endgame.exhausted()) return false;
        if (wins <= best) continue;
        best = wins;
        played.push_back({option.cell, wins / static_cast<double>(layouts->masks.size())});
    }
    options.assign(played.rbegin(), played.rend());
    return true;
}

void Chooser::deepen(const Insight& now, std::vector<Option>& options) {
    const double bar = options[0].worth * (1 - 0.003 * effort_.finalists);
    const auto close =
        std::ranges::count_if(options, [&](auto& option) { return option.worth > bar; });
    const auto finalists = std::min<std::ptrdiff_t>(close, effort_.finalists);
    if (finalists < 2 || !effort_.depth) return;
    options.resize(finalists);
    // The two estimates err in different ways, so their blend beats either.
    for (Option& option : options)
        option.worth =
            0.3 * option.worth +
            0.7 * lookahead.weigh(now, option.cell, effort_.depth, effort_.follow_ups).worth;
    sort_by_worth(options);
}

std::optional<Guess> Chooser::analyse(const Insight& now) {
    const auto layouts = list_position(now.position, now.odds, effort_.layouts);
    if (!layouts) return std::nullopt;
    Endgame endgame(*layouts, {std::int64_t{4} * steps_a_layout * effort_.layouts}, pulse_);
    const auto all = static_cast<double>(layouts->masks.size());
    int first = 0;
    const int best = endgame.wins(first);
    Guess guess{Method::endgame, {{layouts->cells[first], best / all}}};
    double least_risk = 1;
    for (int cell : layouts->cells)
        if (now.position.is_unknown(cell)) least_risk = std::min(least_risk, now.odds.risk(cell));
    for (int bit = 0; bit < std::ssize(layouts->cells) && now.position.safe.empty(); ++bit) {
        const int cell = layouts->cells[bit];
        const int need = now.odds.risk(cell) < least_risk + 1e-9 ? 0 : best;
        if (bit == first) continue;
        if (const int wins = endgame.wins_after(bit, need); wins >= need)
            guess.options.push_back({cell, wins / all});
    }
    if (endgame.exhausted()) return std::nullopt;
    sort_by_worth(guess.options);
    return guess;
}

std::optional<int> Chooser::joker(Insight& now, const Guess& guess, int jokers) {
    if (guess.method == Method::forced || guess.method == Method::safest) return guess.cell();
    const Position& position = now.position;
    now.survey.look(position, now.odds);
    // A joker has nothing to fear, so the riskier cells that settle most are candidates too.
    std::vector<Option> options;
    for (const Part& part : now.odds.parts())
        for (int cell : part.cells) {
            const CellTraits traits = now.survey.cell(cell);
            options.push_back({cell, traits.progress * (1 - traits.risk) + traits.relief +
                                         traits.risk * (1 - traits.risk)});
        }
    sort_by_worth(options);
    options.resize(std::min<std::size_t>(options.size(), 4));
    options.push_back({guess.cell(), 0});
    double plain = 0;
    for (Option& option : options) {
        plain = lookahead.weigh(now, option.cell, 0, 0).worth;
        option.worth =
            plain + now.odds.risk(option.cell) * lookahead.worth_of_mine(now, option.cell);
    }
    sort_by_worth(options);
    // The loss still to come, in logarithms, is shared among the jokers. One is spent where it
    // gains a fair part of its share, or more than a joker commonly does.
    const double gain = std::log(options[0].worth / plain), loss = -std::log(plain);
    if (plain > 0 && gain < std::min(0.5 * loss / jokers, 0.3) && loss > 0.1 * jokers)
        return std::nullopt;
    return options[0].cell;
}

}  // namespace mines
