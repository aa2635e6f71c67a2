// Minesweeper's kernels, as games/minesweeper calls them. Cells are row * width + column here.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "interrupt.hpp"
#include "odds.hpp"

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

}  // namespace
}  // namespace mines

void bind_minesweeper(nb::module_& module) {
    const auto unlocked = nb::call_guard<nb::gil_scoped_release>();
    module.def("mines_count", &mines::count, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
               nb::arg());
    module.def("mines_contradict", &mines::contradict, unlocked);
}
