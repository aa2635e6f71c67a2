#include "probabilities.hpp"

#include <cmath>

#include "estimate.hpp"

namespace mines {

std::optional<int> Probabilities::build_graphs(Position& position, std::int64_t budget) {
    if (const auto violated = position.propagate()) return violated;
    std::erase_if(position.clues, [&](int clue) { return !position[clue].unknown_around; });
    on_frontier_.assign(position.size(), false);
    risks_.resize(position.size());
    budget_ = budget;
    component_count_ = 0;
    fewest = most = 0;
    interior = position.unknowns;
    exact = true;
    builder_.begin(position);
    for (int clue : position.clues) {
        if (builder_.visited(clue)) continue;
        if (component_count_ == components_.size()) components_.emplace_back();
        Component& component = components_[component_count_++];
        // Half the budget, so that one hopeless component leaves something for the others.
        builder_.build(position, clue, budget / 2, component);
        if (component.status == Component::Status::impossible) return clue;
        budget = std::max<std::int64_t>(budget - component.edges_made, 0);
        interior -= static_cast<int>(component.cells.size());
        for (int cell : component.cells) on_frontier_[cell] = true;
        if (component.status == Component::Status::too_hard) {
            most += static_cast<int>(component.cells.size());
            exact = false;
            continue;
        }
        fewest += component.last().fewest;
        most += component.last().most;
    }
    return std::nullopt;
}

bool Probabilities::count_with_total(const Position& position) {
    if (position.mines_left < fewest || position.mines_left > most + interior) return false;
    if (!exact || !affordable()) {
        exact = false;
        estimate(position, static_cast<double>(position.mines_left) / position.unknowns, true);
        return true;
    }
    if (position.unknowns <= most_cells_for_doubles) return count_exactly(position, workspace_);
    Workspace<ExtendedFloat> large;
    return count_exactly(position, large);
}

void Probabilities::count_with_density(const Position& position, double density) {
    estimate(position, density, false);
}

// Whether the tables and the multiplications of an exact count are in proportion to the budget.
bool Probabilities::affordable() const {
    std::int64_t table_size = 0, products = 0, length = 1;
    for (const Component& component : components()) {
        products += length * component.last().length();
        length += component.last().length() - 1;
        table_size += component.table_size + length;
    }
    const std::int64_t allowed = budget_ + 100'000;
    return table_size <= 3 * allowed && products <= 12 * allowed;
}

template <class Number>
bool Probabilities::count_exactly(const Position& position, Workspace<Number>& workspace) {
    if (workspace.path_counts.size() < component_count_)
        workspace.path_counts.resize(component_count_);
    workspace.convolution.clear();
    for (std::size_t id = 0; id < component_count_; ++id) {
        const Component& component = components_[id];
        workspace.path_counts[id].forward(component);
        workspace.convolution.multiply(workspace.path_counts[id].counts_at(component.last()));
        poller_.add_work(component.table_size + std::ssize(workspace.convolution.product().ways) *
                                                    component.last().length());
    }
    workspace.interior.reset(interior, position.mines_left, fewest, most);
    const Number all = workspace.convolution.layouts(workspace.interior);
    if (!all) return false;
    layouts = all;
    interior_risk = workspace.convolution.distribute(workspace.interior);
    for (std::size_t id = 0; id < component_count_; ++id) {
        const Component& component = components_[id];
        workspace.path_counts[id].backward(component, workspace.convolution.other_layouts(id),
                                           workspace.scratch,
                                           [&](const CellGroup& group, double risk) {
                                               for (int cell : component.cells_of(group))
                                                   risks_[cell] = risk;
                                           });
        poller_.add_work(component.table_size);
    }
    return true;
}

// Sets risks from one prior for all cells, under which the components are independent. With
// `fit_total`, the secant method moves that prior until the expected mines match the total.
void Probabilities::estimate(const Position& position, double density, bool fit_total) {
    constexpr int rounds = 8;
    constexpr double most_log_odds = 9;  // A density of about 1e-4, or 1 - 1e-4.
    layouts = {};
    BeliefPropagation beliefs(position, components(), poller_);
    density = std::clamp(density, 1e-4, 1 - 1e-4);
    double log_odds = std::log(density / (1 - density)), last_log_odds = 0, last_excess = 0;
    for (int round = 0; round < rounds; ++round) {
        const double odds = std::exp(log_odds);
        interior_risk = odds / (1 + odds);
        beliefs.refine(odds, fit_total ? 4 : 4 * rounds, risks_);
        double excess = interior * interior_risk - position.mines_left;
        for (const Component& component : components()) {
            if (component.status == Component::Status::built)
                risks_from_odds(component, odds, risks_, poller_);
            for (int cell : component.cells) excess += risks_[cell];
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

bool Probabilities::assign_certain(Position& position) const {
    const int before = position.unknowns;
    const auto assign_if_certain = [&](int cell) {
        if (risk(cell) == 0 || risk(cell) == 1) position.assign(cell, risk(cell) == 1);
    };
    for (const Component& component : components())
        for (int cell : component.cells) assign_if_certain(cell);
    if (interior && (interior_risk == 0 || interior_risk == 1))
        for (int cell = 0; cell < position.size(); ++cell)
            if (position.is_unknown(cell)) assign_if_certain(cell);
    return position.unknowns < before;
}

bool assign_certain_groups(const Component& component, Position& position) {
    const int before = position.unknowns;
    for (const CellGroup& group : component.groups)
        if (group.mine_counts == 1 || group.mine_counts == 1u << group.size)
            for (int cell : component.cells_of(group))
                position.assign(cell, group.mine_counts != 1);
    return position.unknowns < before;
}

}  // namespace mines
