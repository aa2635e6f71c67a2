// The Python binding of the Sigmar's Garden search.
#include <nanobind/nanobind.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "interrupt.hpp"
#include "sigmar/search.hpp"

namespace nb = nanobind;

void bind_sigmar(nb::module_& module) {
    module.def("sigmar_search", [](const nb::bytes& kinds, bool old_rules, std::uint64_t budget) {
        const std::string_view view(kinds.c_str(), kinds.size());
        nb::gil_scoped_release released;
        sigmar::Outcome outcome = sigmar::search(view, old_rules, budget, give_way_to_signals);
        return std::tuple(static_cast<int>(outcome.verdict), outcome.moves, outcome.positions);
    });
}
