#include "list_layouts.hpp"

#include <cmath>

namespace mines {
namespace {

constexpr int most_cells = 64;  // The bits of a `Mask`.

// Lists layouts by walking the components' graphs backward. Each node knows how many mines can lie
// before it, so branches that cannot reach the total are cut at once. The interior has the lowest
// bits.
class LayoutEnumerator {
public:
    LayoutEnumerator(std::span<const Component> components, int interior, int most,
                     std::vector<Mask>& masks)
        : components_(components), interior_(interior), most_(most), masks_(masks) {
        before_.push_back({0, interior, interior});
        for (const Component& component : components)
            before_.push_back({before_.back().fewest + component.last().fewest,
                               before_.back().most + component.last().most,
                               before_.back().offset + static_cast<int>(component.cells.size())});
    }

    // Appends the layouts with so many mines to `masks`. False if it gave up at a limit.
    bool list(int mines) {
        enter_component(components_.size(), mines, 0);
        return !over_limit();
    }

private:
    std::span<const Component> components_;
    int interior_, most_;
    std::vector<Mask>& masks_;
    std::vector<Node> before_;  // The mines, and the bits, of all that precedes each component.
    std::int64_t steps_ = 0;

    bool over_limit() const { return std::ssize(masks_) > most_ || steps_ > 256LL * most_ + 4096; }

    // Calls `visit` with `mask` plus each way to put `mines` on the `cells` bits from `first` on.
    template <class Visit>
    void place_mines(int first, int cells, int mines, Mask mask, const Visit& visit) {
        if (!mines) return visit(mask);
        for (int n = 0; n <= cells - mines && !over_limit(); ++n)
            place_mines(first + n + 1, cells - n - 1, mines - 1, mask | Mask{1} << (first + n),
                        visit);
    }

    // Goes on with the last of the components that are left, or with the interior if none is.
    void enter_component(std::size_t components_left, int mines, Mask mask) {
        if (!components_left)
            return place_mines(0, interior_, mines, mask,
                               [&](Mask whole) { masks_.push_back(whole); });
        const Component& component = components_[components_left - 1];
        walk(components_left - 1, component.groups.size(),
             static_cast<int>(component.nodes.size()) - 1, mines, mask);
    }

    // Follows each edge that leads to `node`, with `mines` still to be placed.
    void walk(std::size_t id, std::size_t groups_left, int node, int mines, Mask mask) {
        const Component& component = components_[id];
        const Node &here = component.nodes[node], &earlier = before_[id];
        if (mines < here.fewest + earlier.fewest || mines > here.most + earlier.most) return;
        if (++steps_, over_limit()) return;
        if (!groups_left) return enter_component(id, mines, mask);
        const CellGroup& group = component.groups[groups_left - 1];
        for (const Edge& edge : component.edges_of(group))
            if (edge.to == node)
                place_mines(earlier.offset + group.first_cell, group.size, edge.mines, mask,
                            [&](Mask more) {
                                walk(id, groups_left - 1, edge.from, mines - edge.mines, more);
                            });
    }
};

void fill_neighbour_masks(const Position& position, Layouts& layouts) {
    for (int cell : layouts.cells) {
        Mask around = 0;
        position.for_unknown_around(cell, [&](int next) {
            around |= Mask{1} << (std::ranges::find(layouts.cells, next) - layouts.cells.begin());
        });
        layouts.around.push_back(around);
    }
}

}  // namespace

std::optional<Layouts> list_position(const Position& position, const Probabilities& probabilities,
                                     int most) {
    if (!probabilities.exact || position.unknowns > most_cells ||
        probabilities.layouts.log2() > std::log2(most + 0.5))
        return std::nullopt;
    Layouts layouts;
    for (int cell = 0; cell < position.size(); ++cell)
        if (position.is_interior(cell)) layouts.cells.push_back(cell);
    for (const Component& component : probabilities.components())
        layouts.cells.insert(layouts.cells.end(), component.cells.begin(), component.cells.end());
    for (int cell : position.safe)
        if (position[cell].unknown_around) layouts.cells.push_back(cell);
    if (layouts.cells.size() > most_cells ||
        !LayoutEnumerator(probabilities.components(), probabilities.interior, most, layouts.masks)
             .list(position.mines_left))
        return std::nullopt;
    fill_neighbour_masks(position, layouts);
    return layouts;
}

std::optional<Layouts> list_isolated(const Position& position, const Component& component,
                                     int most) {
    if (component.status != Component::Status::built || component.last().length() > 1 ||
        component.cells.size() > most_cells)
        return std::nullopt;
    bool closed = true;
    for (int cell : component.cells)
        position.for_unknown_around(cell, [&](int next) {
            closed = closed && std::ranges::find(component.cells, next) != component.cells.end();
        });
    if (!closed) return std::nullopt;
    Layouts layouts{component.cells, {}, {}};
    if (!LayoutEnumerator({&component, 1}, 0, most, layouts.masks).list(component.last().fewest))
        return std::nullopt;
    fill_neighbour_masks(position, layouts);
    return layouts;
}

}  // namespace mines
