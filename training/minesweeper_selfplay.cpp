// Self-play for minesweeper_judge.py, which builds this file with the kernels and calls it.
//
// A won or lost game says little, so no game here is lost. When a guess would hit a mine, the mines
// are dealt again among the layouts in which it is safe, and the game's worth is multiplied by the
// guess's safety. The luck of the number shown, as far as the judge can price it, is taken out too.
// The mean worth is still the true win rate, whatever the judge's faults.
#include <optional>

#include "game.hpp"

using namespace mines;

namespace {

enum class Kind { position, pair, shortlist };

// A position: `target` is its worth. A pair: one row for each outcome of two rival guesses, with
// `chance` negative for the second; `target` is the first's worth less the second's. A shortlist:
// one row for each guess; `target` is the look-ahead's value.
struct Row {
    float kind, first, chance, target, base;
    std::array<float, std::tuple_size_v<decltype(PositionTraits::values)>> traits;
};

struct Outcome {
    int number;
    double chance, value;
    PositionTraits traits;
};

// `steady` trusts the judge for half of what follows each guess: less noise, and a little bias.
struct Worth {
    double fair, steady;
};

double uniform(Random& random) { return static_cast<double>(random() >> 11) * 0x1p-53; }

class Practice {
public:
    Practice(const Judge& judge, Effort effort, bool learning)
        : judge_(judge), chooser_(judge, effort, pulse), learning_(learning) {}

    Pulse pulse;
    std::vector<Row> rows;

    Worth worth(Game& game, Random random, bool branch) {
        if (!game.advance()) return {1, 1};
        const Guess guess = chooser_.choose(game.now);
        if (guess.method == Method::endgame)
            return {guess.options[0].worth, guess.options[0].worth};
        const bool judged = learning_ && guess.method == Method::look_ahead;
        if (judged && branch) record_shortlist(game.now, guess.options);
        std::vector<Outcome> first, second;
        const auto rival = judged && branch ? pick_rival(guess.options, random) : std::nullopt;
        double rival_worth = 0;
        if (rival) {
            Game copy = game;
            rival_worth = worth_of(copy, *rival, random, false, second).fair;
        }
        const Worth found = worth_of(game, guess.cell(), random, branch, first);
        if (rival) {
            const std::size_t start = rows.size();
            const double lead = found.fair - rival_worth;
            for (const Outcome& each : first) add(Kind::pair, each.traits, lead, each.chance);
            for (const Outcome& each : second) add(Kind::pair, each.traits, lead, -each.chance);
            rows[start].first = 1;
        }
        return found;
    }

private:
    const Judge& judge_;
    Chooser chooser_;
    bool learning_;
    std::optional<Insight> scratch_;

    Insight& scratch(const Position& position) {
        if (!scratch_) scratch_.emplace(position, pulse);
        scratch_->position = position;
        return *scratch_;
    }

    template <class Traits>
    void add(Kind kind, const Traits& traits, double target, double chance) {
        rows.push_back({float(kind), 0, float(chance), float(target), traits.base, {}});
        std::ranges::copy(traits.values, rows.back().traits.begin());
    }

    void record_shortlist(const Insight& now, std::span<const Option> options) {
        const std::size_t start = rows.size();
        for (const Option& option : options) {
            const CellTraits traits = now.survey.cell(option.cell);
            if (!traits.dead) add(Kind::shortlist, now.survey.guess(traits), option.worth, 1);
        }
        if (start < rows.size()) rows[start].first = 1;
    }

    // A close second, but not a mirror image of the first.
    std::optional<int> pick_rival(std::span<const Option> options, Random random) {
        random.state ^= 0x5555555555555555 + options[0].cell;
        std::optional<int> rival;
        double total = 0;
        for (const Option& option : options) {
            const double gap = 1 - option.worth / options[0].worth;
            if (gap < 1e-5 || gap > 0.04) continue;
            const double weight = std::exp(-gap / 0.01);
            if (uniform(random) * (total += weight) < weight) rival = option.cell;
        }
        return rival;
    }

    Worth worth_of(Game& game, int cell, Random random, bool branch,
                   std::vector<Outcome>& outcomes) {
        const Square square = game.now.position[cell];
        const double safety = 1 - game.now.odds.risk(cell);
        for (int mines = 0; mines <= std::popcount(square.unknown); ++mines) {
            Insight& after = scratch(game.now.position);
            after.position.open(cell, mines - square.owed);
            if (!after.count(default_budget)) continue;
            Outcome outcome{
                mines - square.owed, ratio(after.odds.layouts, game.now.odds.layouts), 1, {}};
            if (!after.solved()) {
                after.survey.look(after.position, after.odds);
                outcome.traits = after.survey.whole();
                outcome.value = std::min(judge_.position(outcome.traits), 1.0);
            }
            outcomes.push_back(outcome);
        }
        if (game.mined[cell]) deal_again(game, cell, random);
        int number = 0;
        for (int step : game.now.position.steps) number += game.mined[cell + step];
        const Outcome shown = *std::ranges::find(outcomes, number, &Outcome::number);
        game.open(cell);
        const Worth found = worth(game, random, branch);
        if (learning_ && shown.traits.base) add(Kind::position, shown.traits, found.steady, 1);
        double expected = 0;
        for (const Outcome& outcome : outcomes) expected += outcome.chance * outcome.value;
        return {expected + safety * (found.fair - shown.value),
                expected + safety * (found.steady - shown.value) / 2};
    }

    // The interior keeps the order of the first deal, so that rival players stay on like boards.
    void deal_again(Game& game, int safe, Random& random) {
        const std::uint64_t round = random();
        Insight& dealt = scratch(game.now.position);
        Position& position = dealt.position;
        position.settle(safe, false);
        dealt.count(default_budget);
        for (int cell = 0; cell < position.size(); ++cell) {
            if (!position.is_unknown(cell) || position.is_interior(cell)) continue;
            Random own{round + cell};
            position.settle(cell, uniform(own) < dealt.odds.risk(cell));
            dealt.count(default_budget);
        }
        int left = position.mines_left;
        for (int cell : game.shuffle)
            game.mined[cell] =
                position.is_unknown(cell) ? left-- > 0 : position[cell].state == State::mine;
    }
};

}  // namespace

// Plays from `first_seed` on and stores each game's worth. If there is room for rows, it fills them
// until they run short. Returns how many it filled.
extern "C" int practise(const Judge* judge, const Effort* effort, const int* rules,
                        std::uint64_t first_seed, int games, double* worths, Row* rows, int room) {
    Practice practice(*judge, *effort, room > 0);
    int filled = 0;
    for (int n = 0; n < games; ++n) {
        const std::uint64_t seed = first_seed + n;
        Game game({rules[0], rules[1], rules[2], rules[3], rules[4] != 0}, seed, practice.pulse);
        worths[n] = practice.worth(game, Random{Random{~seed}()}, true).fair;
        if (filled + std::ssize(practice.rows) <= room) {
            std::ranges::copy(practice.rows, rows + filled);
            filled += static_cast<int>(practice.rows.size());
        }
        practice.rows.clear();
    }
    return filled;
}

extern "C" int judge_size() { return sizeof(Judge) / sizeof(float); }
