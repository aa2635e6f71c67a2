// Self-play that yields training rows. minesweeper_selfplay.py builds it with the kernels.
//
// A bare win or loss is a noisy signal, so a game here has a *return*: an estimate of its chance to
// win with the same mean and far less variance. No game is lost. When a guess would hit a mine, the
// mines are dealt again among the layouts in which it is safe, and every guess multiplies the
// return by its chance of being safe. The position network serves as a control variate for the luck
// of the number shown. The mean return is the true win rate, however wrong the network is.
#include <optional>

#include "game.hpp"

using namespace mines;

namespace {

enum class Kind { position, pair, shortlist };

// One training row. Rows that belong together are consecutive, and `first` is 1 in the first.
//   position:  one row; `target` is the position's return.
//   pair:      a row for each outcome of two rival guesses, with `chance` negated for the second;
//              `target` is the first's return less the second's.
//   shortlist: a row for each candidate; `target` is the look-ahead's value of it.
struct Row {
    float kind, first, chance, target, baseline;
    std::array<float, std::tuple_size_v<decltype(PositionFeatures::values)>> features;
};

// A number that a guess may show: its chance, and the value and features of the position after it.
struct Outcome {
    int number;
    double chance, value;
    PositionFeatures features;
};

// `bootstrapped` takes half of what follows each guess from the network: less noise, a little bias.
struct Return {
    double unbiased, bootstrapped;
};

double uniform(SplitMix64& random) { return static_cast<double>(random() >> 11) * 0x1p-53; }

class SelfPlay {
public:
    SelfPlay(const ValueNetworks& networks, Effort effort, bool learning)
        : networks_(networks), policy_(networks, effort, poller), learning_(learning) {}

    InterruptPoller poller;
    std::vector<Row> rows;

    // Plays a game to its end. With `branch`, rival guesses are also played, on copies of the game.
    Return play_on(Game& game, SplitMix64 random, bool branch) {
        if (!game.advance()) return {1, 1};
        const Guess guess = policy_.choose(game.current);
        if (guess.method == Method::endgame)
            return {guess.candidates[0].value, guess.candidates[0].value};
        const bool evaluated = learning_ && guess.method == Method::look_ahead;
        if (evaluated && branch) record_shortlist(game.current, guess.candidates);
        std::vector<Outcome> first, second;
        const auto rival =
            evaluated && branch ? pick_rival(guess.candidates, random) : std::nullopt;
        double rival_return = 0;
        if (rival) {
            Game copy = game;
            rival_return = return_after(copy, *rival, random, false, second).unbiased;
        }
        const Return found = return_after(game, guess.cell(), random, branch, first);
        if (rival) {
            const std::size_t start = rows.size();
            const double lead = found.unbiased - rival_return;
            for (const Outcome& each : first) add(Kind::pair, each.features, lead, each.chance);
            for (const Outcome& each : second) add(Kind::pair, each.features, lead, -each.chance);
            rows[start].first = 1;
        }
        return found;
    }

private:
    const ValueNetworks& networks_;
    GuessPolicy policy_;
    bool learning_;
    std::optional<CountedPosition> scratch_;

    CountedPosition& scratch(const Position& position) {
        if (!scratch_) scratch_.emplace(position, poller);
        scratch_->position = position;
        return *scratch_;
    }

    template <class Features>
    void add(Kind kind, const Features& features, double target, double chance) {
        rows.push_back({float(kind), 0, float(chance), float(target), features.baseline, {}});
        std::ranges::copy(features.values, rows.back().features.begin());
    }

    void record_shortlist(const CountedPosition& current, std::span<const Candidate> candidates) {
        const std::size_t start = rows.size();
        for (const Candidate& candidate : candidates) {
            const CellFeatures features = current.extractor.cell_features(candidate.cell);
            if (!features.dead)
                add(Kind::shortlist, current.extractor.guess_features(features), candidate.value,
                    1);
        }
        if (start < rows.size()) rows[start].first = 1;
    }

    // A random candidate whose value is close to the best, the closer the likelier. One of the very
    // same value is skipped, since it is probably a mirror image of the best.
    std::optional<int> pick_rival(std::span<const Candidate> candidates, SplitMix64 random) {
        random.state ^= 0x5555555555555555 + candidates[0].cell;
        std::optional<int> rival;
        double total = 0;
        for (const Candidate& candidate : candidates) {
            const double gap = 1 - candidate.value / candidates[0].value;
            if (gap < 1e-5 || gap > 0.04) continue;
            const double weight = std::exp(-gap / 0.01);
            if (uniform(random) * (total += weight) < weight) rival = candidate.cell;
        }
        return rival;
    }

    // The return of guessing a cell and playing on. Appends what it may show to `outcomes`.
    Return return_after(Game& game, int cell, SplitMix64 random, bool branch,
                        std::vector<Outcome>& outcomes) {
        const CellInfo info = game.current.position[cell];
        const double safety = 1 - game.current.probabilities.risk(cell);
        for (int mines = 0; mines <= std::popcount(info.unknown_around); ++mines) {
            CountedPosition& after = scratch(game.current.position);
            after.position.open(cell, mines - info.mines_needed);
            if (!after.count(default_budget)) continue;
            Outcome outcome{mines - info.mines_needed,
                            ratio(after.probabilities.layouts, game.current.probabilities.layouts),
                            1,
                            {}};
            if (!after.solved()) {
                after.extractor.prepare(after.position, after.probabilities);
                outcome.features = after.extractor.position_features();
                outcome.value = std::min(networks_.position(outcome.features), 1.0);
            }
            outcomes.push_back(outcome);
        }
        if (game.mined[cell]) resample_mines(game, cell, random);
        int number = 0;
        for (int step : game.current.position.offsets) number += game.mined[cell + step];
        const Outcome shown = *std::ranges::find(outcomes, number, &Outcome::number);
        game.open(cell);
        const Return found = play_on(game, random, branch);
        if (learning_ && shown.features.baseline)
            add(Kind::position, shown.features, found.bootstrapped, 1);
        double expected = 0;
        for (const Outcome& outcome : outcomes) expected += outcome.chance * outcome.value;
        return {expected + safety * (found.unbiased - shown.value),
                expected + safety * (found.bootstrapped - shown.value) / 2};
    }

    // Deals the mines again, uniformly among the layouts in which a cell is safe. The interior
    // keeps the order of the first deal, so that rival lines of play stay on similar boards.
    void resample_mines(Game& game, int safe, SplitMix64& random) {
        const std::uint64_t round = random();
        CountedPosition& dealt = scratch(game.current.position);
        Position& position = dealt.position;
        position.assign(safe, false);
        dealt.count(default_budget);
        for (int cell = 0; cell < position.size(); ++cell) {
            if (!position.is_unknown(cell) || position.is_interior(cell)) continue;
            SplitMix64 own{round + cell};
            position.assign(cell, uniform(own) < dealt.probabilities.risk(cell));
            dealt.count(default_budget);
        }
        int left = position.mines_left;
        for (int cell : game.shuffle)
            game.mined[cell] =
                position.is_unknown(cell) ? left-- > 0 : position[cell].state == CellState::mine;
    }
};

}  // namespace

// Plays `games` games from `first_seed` on, and stores the return of each. Writes up to `room`
// training rows, whole games only, and returns how many. `setup` holds the fields of `GameSetup`.
extern "C" int self_play_games(const ValueNetworks* networks, const Effort* effort,
                               const int* setup, std::uint64_t first_seed, int games,
                               double* returns, Row* rows, int room) {
    SelfPlay self_play(*networks, *effort, room > 0);
    int filled = 0;
    for (int n = 0; n < games; ++n) {
        const std::uint64_t seed = first_seed + n;
        Game game({setup[0], setup[1], setup[2], setup[3], setup[4] != 0}, seed, self_play.poller);
        returns[n] = self_play.play_on(game, SplitMix64{SplitMix64{~seed}()}, true).unbiased;
        if (filled + std::ssize(self_play.rows) <= room) {
            std::ranges::copy(self_play.rows, rows + filled);
            filled += static_cast<int>(self_play.rows.size());
        }
        self_play.rows.clear();
    }
    return filled;
}

// The number of floats in a weights file.
extern "C" int weight_count() { return sizeof(ValueNetworks) / sizeof(float); }
