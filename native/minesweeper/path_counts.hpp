// Counts layouts from the components' graphs. `Number` is double, or ExtendedFloat on a large
// board.
//
// A forward pass counts each component's solutions by the mines that they use. A convolution
// combines these with each other and with the ways to fill the interior, and tells each component
// how many layouts of everything else go with k mines of its own. A backward pass then finds how
// many of all the layouts have a mine in each group.
#pragma once

#include <algorithm>
#include <limits>

#include "component_graph.hpp"
#include "extended_float.hpp"

namespace mines {

// ways[n] is the number of ways to place `fewest + n` mines.
template <class Number>
struct CountsByMines {
    int fewest;
    std::span<const Number> ways;
};

// yes / (yes + no), which is exactly 0 or 1 only if one of the two counts is zero.
template <class Number>
double chance(Number yes, Number no) {
    if (!no) return 1;
    return std::min(ratio(yes, yes + no), 1 - std::numeric_limits<double>::epsilon());
}

// The paths from the start of one component's graph to each node, by the mines on them.
template <class Number>
class PathCounts {
public:
    // Fills in the counts. Call before the other two.
    void forward(const Component& component) {
        counts_.assign(static_cast<std::size_t>(component.table_size), Number{});
        counts_[0] = 1;
        for (const CellGroup& group : component.groups) {
            for (const Edge& edge : component.edges_of(group)) {
                const Node &from = component.nodes[edge.from], &to = component.nodes[edge.to];
                const Number* before = &counts_[from.offset];
                Number* after = &counts_[to.offset + (from.fewest + edge.mines - to.fewest)];
                const Number weight = binomial[group.size][edge.mines];
                for (int n = from.length(); n--;) after[n] += before[n] * weight;
            }
        }
    }

    CountsByMines<Number> counts_at(const Node& node) const {
        return {node.fewest, {&counts_[node.offset], static_cast<std::size_t>(node.length())}};
    }

    // Calls `report(group, risk)` for each group. `other_layouts` weights each whole path by its
    // number of mines.
    template <class Report>
    void backward(const Component& component, std::span<const Number> other_layouts,
                  std::vector<Number>& scratch, Report report) const {
        scratch.assign(counts_.size(), Number{});
        std::copy(other_layouts.begin(), other_layouts.end(), &scratch[component.last().offset]);
        for (auto group = component.groups.rbegin(); group != component.groups.rend(); ++group) {
            Number mined{}, clear{};
            for (const Edge& edge : component.edges_of(*group)) {
                const Node &from = component.nodes[edge.from], &to = component.nodes[edge.to];
                const Number* after = &scratch[to.offset + (from.fewest + edge.mines - to.fewest)];
                const Number* reached = &counts_[from.offset];
                Number* before = &scratch[from.offset];
                const Number weight = binomial[group->size][edge.mines];
                Number through{};
                for (int n = from.length(); n--;) {
                    const Number onward = after[n] * weight;
                    before[n] += onward;
                    through += reached[n] * onward;
                }
                mined += through * static_cast<double>(edge.mines);
                clear += through * static_cast<double>(group->size - edge.mines);
            }
            report(*group, chance(mined, clear));
        }
    }

private:
    std::vector<Number> counts_;
};

// The cells that touch no clue, and the ways to put in them the mines that the frontier leaves.
template <class Number>
class InteriorCounts {
public:
    int cells = 0, mines = 0;

    // The frontier holds from `fewest` to `most` of the `all` mines.
    void reset(int size, int all, int fewest, int most) {
        cells = size, mines = all, fewest_ = fewest;
        ways_.assign(most - fewest + 1, Number{});
        const int first = std::max(all - most, 0), last = std::min(all - fewest, size);
        if (first > last) return;
        Number ways = 1;
        for (int n = 0; n < std::min(first, size - first); ++n)
            ways = ways * ((size - n) / (n + 1.0));
        for (int n = first; n <= last; ++n) {
            ways_[all - n - fewest] = ways;
            ways = ways * ((size - n) / (n + 1.0));
        }
    }

    // The ways to fill the interior, if the frontier holds so many mines.
    Number ways(int frontier_mines) const { return ways_[frontier_mines - fewest_]; }

private:
    int fewest_ = 0;
    std::vector<Number> ways_;
};

// The product of the components' counts, taken as polynomials in the number of mines. Every partial
// product is kept, so that `distribute` can leave out each factor in turn.
template <class Number>
class Convolution {
public:
    void clear() {
        factors_.clear();
        products_.assign(1, Number(1));
        end_ = {0, 0, 0};
    }

    // Adds one component as a factor. Its counts are kept by address.
    void multiply(CountsByMines<Number> counts) {
        const int length = static_cast<int>(counts.ways.size());
        const Node before = end_;
        factors_.push_back({counts, before, 0});
        end_ = {before.fewest + counts.fewest, before.most + counts.fewest + length - 1,
                static_cast<int>(products_.size())};
        products_.resize(products_.size() + end_.length());
        for (int k = 0; k < length; ++k)
            for (int n = 0; n < before.length(); ++n)
                products_[end_.offset + n + k] += products_[before.offset + n] * counts.ways[k];
    }

    // The solutions of all the components together.
    CountsByMines<Number> product() const {
        return {end_.fewest, {&products_[end_.offset], static_cast<std::size_t>(end_.length())}};
    }

    // The number of layouts of the whole position.
    Number layouts(const InteriorCounts<Number>& interior) const {
        Number sum{};
        for (int n = 0; n < end_.length(); ++n)
            sum += products_[end_.offset + n] * interior.ways(end_.fewest + n);
        return sum;
    }

    // Works out `other_layouts` for every factor, and returns the risk of an interior cell.
    double distribute(const InteriorCounts<Number>& interior) {
        Number mined{}, clear{};
        onward_.resize(end_.length());
        for (int n = 0; n < end_.length(); ++n) {
            const int inside = interior.mines - end_.fewest - n;
            onward_[n] = interior.ways(end_.fewest + n);
            if (!onward_[n]) continue;
            mined += products_[end_.offset + n] * onward_[n] * static_cast<double>(inside);
            clear += products_[end_.offset + n] * onward_[n] *
                     static_cast<double>(interior.cells - inside);
        }
        other_layouts_.clear();
        for (auto factor = factors_.rbegin(); factor != factors_.rend(); ++factor) {
            factor->other_layouts_offset = other_layouts_.size();
            earlier_.assign(factor->before.length(), Number{});
            for (std::size_t k = 0; k < factor->counts.ways.size(); ++k) {
                Number others{};
                for (std::size_t n = 0; n < earlier_.size(); ++n) {
                    others += products_[factor->before.offset + n] * onward_[n + k];
                    earlier_[n] += factor->counts.ways[k] * onward_[n + k];
                }
                other_layouts_.push_back(others);
            }
            onward_.swap(earlier_);
        }
        return chance(mined, clear);
    }

    // The layouts of everything else that go with each number of mines in this factor.
    std::span<const Number> other_layouts(std::size_t factor) const {
        return {&other_layouts_[factors_[factor].other_layouts_offset],
                factors_[factor].counts.ways.size()};
    }

private:
    struct Factor {
        CountsByMines<Number> counts;
        Node before;  // Where `products_` holds the product of the earlier factors.
        std::size_t other_layouts_offset;
    };

    std::vector<Factor> factors_;
    std::vector<Number> products_, other_layouts_, onward_, earlier_;
    Node end_{};  // Where `products_` holds the product of all the factors.
};

}  // namespace mines
