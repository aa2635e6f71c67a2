// Minesweeper's kernels, as games/minesweeper calls them. Cells are row * width + column here.
#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <cstring>

#include "game.hpp"
#include "interrupt.hpp"

namespace nb = nanobind;

namespace mines {
namespace {

constexpr int most_side = 1000;

void check_size(std::int64_t width, std::int64_t height, std::int64_t mines) {
    if (width < 1 || width > most_side || height < 1 || height > most_side || mines < 0 ||
        mines > most_side * most_side + 1)
        throw nb::value_error("the board's size or mine total is out of range");
}

Position position_of(std::string_view symbols, int width, int mines) {
    const auto cells = static_cast<std::int64_t>(symbols.size());
    check_size(width, width > 0 && cells % width == 0 ? cells / width : 0, mines);
    return {symbols, width, mines};
}

// Each cell's risk by row, with None for an open cell; the safe cells; and the mines.
nb::tuple risks_of(const Position& position, const Odds& odds) {
    nb::list rows, safe, certain;
    nb::object shared;  // Runs of cells have one risk, and so need only one float.
    double shared_risk = -1;
    for (int row = 0; row < position.height; ++row) {
        nb::list risks;
        for (int column = 0; column < position.width; ++column) {
            const int cell = (row + 1) * position.stride + column + 1;
            const State state = position[cell].state;
            if (state == State::open) {
                risks.append(nb::none());
                continue;
            }
            const double risk = state == State::unknown ? odds.risk(cell) : state == State::mine;
            if (risk != shared_risk) shared = nb::float_(shared_risk = risk);
            risks.append(shared);
            if (risk == 1) certain.append(nb::make_tuple(row, column));
            if (risk == 0 && state != State::blank) safe.append(nb::make_tuple(row, column));
        }
        rows.append(risks);
    }
    return nb::make_tuple(rows, safe, certain);
}

// (risks or None, exact, a number in a contradiction or None, fewest mines, most mines)
nb::tuple count(std::string_view symbols, int width, std::optional<int> mines, double density,
                std::int64_t budget) {
    Position position = position_of(symbols, width, mines.value_or(0));
    Pulse pulse(give_way_to_signals);
    Odds odds(pulse);
    std::optional<int> broken;
    bool fits = false;
    {
        nb::gil_scoped_release release;
        broken = odds.sweep(position, budget);
        if (!broken && !mines) odds.weigh_by_density(position, density);
        fits = !broken && (!mines || odds.weigh(position));
    }
    if (broken) broken = position.index_of(*broken);
    const int known = mines.value_or(0) - position.mines_left;
    return nb::make_tuple(fits ? nb::object(risks_of(position, odds)) : nb::none(), odds.exact,
                          broken, known + odds.fewest, known + odds.most + odds.interior);
}

bool contradict(std::string_view symbols, int width, std::int64_t budget) {
    Position position = position_of(symbols, width, 0);
    Pulse pulse(give_way_to_signals);
    return Odds(pulse).sweep(position, budget).has_value();
}

using Levels = std::array<int, sizeof(Effort) / sizeof(int)>;
using Choice = std::pair<int, std::vector<std::tuple<int, double, double>>>;

Effort effort_of(const Levels& levels) {
    if (levels[0] < 1 || std::ranges::min(levels) < 0 || std::ranges::max(levels) > 1 << 22)
        throw nb::value_error("the effort is out of range");
    return std::bit_cast<Effort>(levels);
}

void load_judge(Judge* judge, const nb::bytes& weights) {
    if (weights.size() != sizeof(Judge)) throw nb::value_error("the judge's weights do not fit");
    std::memcpy(new (judge) Judge, weights.data(), sizeof(Judge));
}

// (method, [(cell, worth, progress)]). Where a cell is safe, only perfect play is looked for.
std::optional<Choice> advise(const Judge& judge, std::string_view symbols, int width, int mines,
                             const Levels& levels) {
    Pulse pulse(give_way_to_signals);
    Insight now(position_of(symbols, width, mines), pulse);
    // The second count is of the cells that the first left in doubt.
    if (!now.count(default_budget) || now.solved() || !now.count(default_budget))
        return std::nullopt;
    Chooser chooser(judge, effort_of(levels), pulse);
    auto guess = chooser.analyse(now);
    if (!guess && now.position.safe.empty()) guess = chooser.choose(now);
    if (!guess) return std::nullopt;
    Choice choice{static_cast<int>(guess->method), {}};
    for (const Option& option : guess->options)
        choice.second.emplace_back(now.position.index_of(option.cell), option.worth,
                                   option.progress);
    return choice;
}

std::pair<bool, int> play_game(const Judge& judge, std::array<int, 3> size, int start, bool modern,
                               std::uint64_t seed, const Levels& levels, int jokers) {
    const auto [width, height, mines] = size;
    check_size(width, height, mines);
    if (mines >= width * height || start < 0 || start >= width * height || jokers < 0)
        throw nb::value_error("the game cannot be dealt");
    Pulse pulse(give_way_to_signals);
    Game game({width, height, mines, start, modern}, seed, pulse);
    Chooser chooser(judge, effort_of(levels), pulse);
    const Played played = play(game, chooser, jokers);
    return {played.won, played.revealed};
}

}  // namespace
}  // namespace mines

void bind_minesweeper(nb::module_& module) {
    const auto unlocked = nb::call_guard<nb::gil_scoped_release>();
    module.def("mines_count", &mines::count, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
               nb::arg());
    module.def("mines_contradict", &mines::contradict, unlocked);
    nb::class_<mines::Judge>(module, "MinesPlayer")
        .def("__init__", &mines::load_judge)
        .def("advise", &mines::advise, unlocked)
        .def("play", &mines::play_game, unlocked);
}
