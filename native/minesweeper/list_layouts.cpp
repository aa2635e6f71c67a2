#include "list_layouts.hpp"

#include <cmath>

namespace mines {
namespace {

constexpr int most_cells = 64;

// Walks the parts' graphs backward, where each node knows how many mines can still come.
class Lister {
public:
    Lister(std::span<const Part> parts, int interior, int most, std::vector<Mask>& masks)
        : parts_(parts), interior_(interior), most_(most), masks_(masks) {
        before_.push_back({0, interior, interior});
        for (const Part& part : parts)
            before_.push_back({before_.back().fewest + part.last().fewest,
                               before_.back().most + part.last().most,
                               before_.back().at + static_cast<int>(part.cells.size())});
    }

    bool list(int mines) {
        enter(parts_.size(), mines, 0);
        return !full();
    }

private:
    std::span<const Part> parts_;
    int interior_, most_;
    std::vector<Mask>& masks_;
    std::vector<Node> before_;  // The mines, and the bits, of all that precedes each part.
    std::int64_t steps_ = 0;

    bool full() const { return std::ssize(masks_) > most_ || steps_ > 256LL * most_ + 4096; }

    template <class Visit>
    void place(int first, int cells, int mines, Mask mask, const Visit& visit) {
        if (!mines) return visit(mask);
        for (int n = 0; n <= cells - mines && !full(); ++n)
            place(first + n + 1, cells - n - 1, mines - 1, mask | Mask{1} << (first + n), visit);
    }

    void enter(std::size_t parts_left, int mines, Mask mask) {
        if (!parts_left)
            return place(0, interior_, mines, mask, [&](Mask whole) { masks_.push_back(whole); });
        const Part& part = parts_[parts_left - 1];
        walk(parts_left - 1, part.boxes.size(), static_cast<int>(part.nodes.size()) - 1, mines,
             mask);
    }

    void walk(std::size_t id, std::size_t boxes_left, int node, int mines, Mask mask) {
        const Part& part = parts_[id];
        const Node &here = part.nodes[node], &earlier = before_[id];
        if (mines < here.fewest + earlier.fewest || mines > here.most + earlier.most) return;
        if (++steps_, full()) return;
        if (!boxes_left) return enter(id, mines, mask);
        const Box& box = part.boxes[boxes_left - 1];
        for (const Edge& edge : part.edges_of(box))
            if (edge.to == node)
                place(earlier.at + box.first_cell, box.size, edge.mines, mask, [&](Mask more) {
                    walk(id, boxes_left - 1, edge.from, mines - edge.mines, more);
                });
    }
};

void link(const Position& position, Layouts& layouts) {
    for (int cell : layouts.cells) {
        Mask around = 0;
        position.for_unknown_around(cell, [&](int next) {
            around |= Mask{1} << (std::ranges::find(layouts.cells, next) - layouts.cells.begin());
        });
        layouts.around.push_back(around);
    }
}

}  // namespace

std::optional<Layouts> list_position(const Position& position, const Odds& odds, int most) {
    if (!odds.exact || position.unknowns > most_cells ||
        odds.layouts.log2() > std::log2(most + 0.5))
        return std::nullopt;
    Layouts layouts;
    for (int cell = 0; cell < position.size(); ++cell)
        if (position.is_interior(cell)) layouts.cells.push_back(cell);
    for (const Part& part : odds.parts())
        layouts.cells.insert(layouts.cells.end(), part.cells.begin(), part.cells.end());
    for (int cell : position.safe)
        if (position[cell].unknown) layouts.cells.push_back(cell);
    if (layouts.cells.size() > most_cells ||
        !Lister(odds.parts(), odds.interior, most, layouts.masks).list(position.mines_left))
        return std::nullopt;
    link(position, layouts);
    return layouts;
}

std::optional<Layouts> list_isolated(const Position& position, const Part& part, int most) {
    if (part.verdict != Part::Verdict::swept || part.last().length() > 1 ||
        part.cells.size() > most_cells)
        return std::nullopt;
    bool closed = true;
    for (int cell : part.cells)
        position.for_unknown_around(cell, [&](int next) {
            closed = closed && std::ranges::find(part.cells, next) != part.cells.end();
        });
    if (!closed) return std::nullopt;
    Layouts layouts{part.cells, {}, {}};
    if (!Lister({&part, 1}, 0, most, layouts.masks).list(part.last().fewest)) return std::nullopt;
    link(position, layouts);
    return layouts;
}

}  // namespace mines
