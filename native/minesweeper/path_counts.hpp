// Counting over swept parts. `Count` is double, or Wide on a large board.
//
// A forward pass counts each part's solutions by the mines that they use. The chain multiplies
// these together with the ways to fill the interior, and tells each part how many layouts of the
// rest go with k mines of its own. A backward pass then shares the layouts out among the boxes.
#pragma once

#include <algorithm>
#include <limits>

#include "component_graph.hpp"
#include "extended_float.hpp"

namespace mines {

// ways[n] belongs to `fewest + n` mines.
template <class Count>
struct Series {
    int fewest;
    std::span<const Count> ways;
};

// Exactly 0 or 1 only if one of the two counts is zero.
template <class Count>
double chance(Count yes, Count no) {
    if (!no) return 1;
    return std::min(ratio(yes, yes + no), 1 - std::numeric_limits<double>::epsilon());
}

template <class Count>
class Tally {
public:
    void forward(const Part& part) {
        counts_.assign(static_cast<std::size_t>(part.entries), Count{});
        counts_[0] = 1;
        for (const Box& box : part.boxes) {
            for (const Edge& edge : part.edges_of(box)) {
                const Node &from = part.nodes[edge.from], &to = part.nodes[edge.to];
                const Count* before = &counts_[from.at];
                Count* after = &counts_[to.at + (from.fewest + edge.mines - to.fewest)];
                const Count weight = choose[box.size][edge.mines];
                for (int n = from.length(); n--;) after[n] += before[n] * weight;
            }
        }
    }

    Series<Count> at(const Node& node) const {
        return {node.fewest, {&counts_[node.at], static_cast<std::size_t>(node.length())}};
    }

    // Calls `report(box, risk)` for each box. `rest` weighs the whole paths by their mines.
    template <class Report>
    void backward(const Part& part, std::span<const Count> rest, std::vector<Count>& scratch,
                  Report report) const {
        scratch.assign(counts_.size(), Count{});
        std::copy(rest.begin(), rest.end(), &scratch[part.last().at]);
        for (auto box = part.boxes.rbegin(); box != part.boxes.rend(); ++box) {
            Count mined{}, clear{};
            for (const Edge& edge : part.edges_of(*box)) {
                const Node &from = part.nodes[edge.from], &to = part.nodes[edge.to];
                const Count* after = &scratch[to.at + (from.fewest + edge.mines - to.fewest)];
                const Count* reached = &counts_[from.at];
                Count* before = &scratch[from.at];
                const Count weight = choose[box->size][edge.mines];
                Count through{};
                for (int n = from.length(); n--;) {
                    const Count onward = after[n] * weight;
                    before[n] += onward;
                    through += reached[n] * onward;
                }
                mined += through * static_cast<double>(edge.mines);
                clear += through * static_cast<double>(box->size - edge.mines);
            }
            report(*box, chance(mined, clear));
        }
    }

private:
    std::vector<Count> counts_;
};

// The cells that touch no clue, and the ways to put in them the mines that the frontier leaves.
template <class Count>
class Interior {
public:
    int cells = 0, mines = 0;

    // The frontier holds from `fewest` to `most` of the `all` mines.
    void reset(int size, int all, int fewest, int most) {
        cells = size, mines = all, fewest_ = fewest;
        ways_.assign(most - fewest + 1, Count{});
        const int first = std::max(all - most, 0), last = std::min(all - fewest, size);
        if (first > last) return;
        Count ways = 1;
        for (int n = 0; n < std::min(first, size - first); ++n)
            ways = ways * ((size - n) / (n + 1.0));
        for (int n = first; n <= last; ++n) {
            ways_[all - n - fewest] = ways;
            ways = ways * ((size - n) / (n + 1.0));
        }
    }

    Count ways(int frontier_mines) const { return ways_[frontier_mines - fewest_]; }

private:
    int fewest_ = 0;
    std::vector<Count> ways_;
};

template <class Count>
class Chain {
public:
    void clear() {
        links_.clear();
        products_.assign(1, Count(1));
        end_ = {0, 0, 0};
    }

    void push(Series<Count> series) {
        const int length = static_cast<int>(series.ways.size());
        const Node before = end_;
        links_.push_back({series, before, 0});
        end_ = {before.fewest + series.fewest, before.most + series.fewest + length - 1,
                static_cast<int>(products_.size())};
        products_.resize(products_.size() + end_.length());
        for (int k = 0; k < length; ++k)
            for (int n = 0; n < before.length(); ++n)
                products_[end_.at + n + k] += products_[before.at + n] * series.ways[k];
    }

    // The solutions of all the parts together.
    Series<Count> product() const {
        return {end_.fewest, {&products_[end_.at], static_cast<std::size_t>(end_.length())}};
    }

    Count layouts(const Interior<Count>& interior) const {
        Count sum{};
        for (int n = 0; n < end_.length(); ++n)
            sum += products_[end_.at + n] * interior.ways(end_.fewest + n);
        return sum;
    }

    // Works out `rest` for every link, and returns the risk of an interior cell.
    double share(const Interior<Count>& interior) {
        Count mined{}, clear{};
        onward_.resize(end_.length());
        for (int n = 0; n < end_.length(); ++n) {
            const int inside = interior.mines - end_.fewest - n;
            onward_[n] = interior.ways(end_.fewest + n);
            if (!onward_[n]) continue;
            mined += products_[end_.at + n] * onward_[n] * static_cast<double>(inside);
            clear +=
                products_[end_.at + n] * onward_[n] * static_cast<double>(interior.cells - inside);
        }
        rests_.clear();
        for (auto link = links_.rbegin(); link != links_.rend(); ++link) {
            link->rest_at = rests_.size();
            earlier_.assign(link->before.length(), Count{});
            for (std::size_t k = 0; k < link->series.ways.size(); ++k) {
                Count rest{};
                for (std::size_t n = 0; n < earlier_.size(); ++n) {
                    rest += products_[link->before.at + n] * onward_[n + k];
                    earlier_[n] += link->series.ways[k] * onward_[n + k];
                }
                rests_.push_back(rest);
            }
            onward_.swap(earlier_);
        }
        return chance(mined, clear);
    }

    // The layouts of everything else that go with each number of mines in this link.
    std::span<const Count> rest(std::size_t link) const {
        return {&rests_[links_[link].rest_at], links_[link].series.ways.size()};
    }

private:
    struct Link {
        Series<Count> series;
        Node before;
        std::size_t rest_at;
    };

    std::vector<Link> links_;
    std::vector<Count> products_, rests_, onward_, earlier_;
    Node end_{};
};

}  // namespace mines
