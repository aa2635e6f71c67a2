// Turns one component of the frontier into a layered graph whose paths are its solutions.
//
// Cells that touch the same clues are interchangeable, and form a *group*. Each group adds one
// layer, whose edges say how many mines the group holds. A node is a *state*: the mines still
// needed by each *active* clue, one that has cells both in the layers so far and in those to come.
// Equal states share a node, so the graph stays small where the solutions are far too many to list.
// solve/count_layouts_python.py does the same in Python.
#pragma once

#include <span>

#include "interrupt_poller.hpp"
#include "position.hpp"

namespace mines {

// binomial[n][k] is the number of ways to put k mines on n cells, for as many as a group can hold.
inline constexpr auto binomial = [] {
    std::array<std::array<double, 9>, 9> table{};
    for (std::size_t n = 0; n < 9; ++n) {
        table[n][0] = 1;
        for (std::size_t k = 1; k <= n; ++k) table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
    }
    return table;
}();

// A group's ranges in its component's `cells` and `edges`.
struct CellGroup {
    int first_cell, size;
    int first_edge = 0, end_edge = 0;
    unsigned mine_counts = 0;  // Bit k is set if some solution puts k mines here.
};

// Putting so many mines in the layer's group leads from one node to the other.
struct Edge {
    int from, to, mines;
};

// Paths reach a node with from `fewest` to `most` mines. `PathCounts` has one entry for each of
// these totals, starting at `offset` in its table.
struct Node {
    int fewest, most, offset;

    int length() const { return most - fewest + 1; }
};

// A component with its graph. One that is `too_hard` has only `clues` and `cells`.
struct Component {
    enum class Status { built, impossible, too_hard };

    Status status = Status::built;
    std::vector<int> clues, cells;
    std::vector<CellGroup> groups;  // One for each layer, in order.
    std::vector<Edge> edges;        // Only those on a whole path. Paths start at node 0.
    std::vector<Node> nodes;        // Paths end at the last.
    std::int64_t table_size = 0;    // The entries that `PathCounts` needs.
    std::int64_t edges_made = 0;    // Dead ends included. Budgets are counted in these.

    std::span<const int> cells_of(const CellGroup& group) const {
        return {cells.data() + group.first_cell, static_cast<std::size_t>(group.size)};
    }
    std::span<const Edge> edges_of(const CellGroup& group) const {
        return {edges.data() + group.first_edge, edges.data() + group.end_edge};
    }
    const Node& last() const { return nodes.back(); }
};

// Builds the components of a position one after another, and reuses its buffers between them.
class GraphBuilder {
public:
    explicit GraphBuilder(InterruptPoller& poller) : poller_(poller) {}

    // Starts on a new position, in which no clue has been visited.
    void begin(const Position& position);
    // Whether a component built since `begin` holds this clue.
    bool visited(int clue) const { return marks_[clue].generation == generation_; }

    // Builds the component of a clue. It is `too_hard` if it needs more than `spare_edges` beyond
    // a small allowance for each cell.
    void build(const Position& position, int first_clue, std::int64_t spare_edges,
               Component& component);

private:
    static constexpr int most_slots = 32;  // The active clues that fit in a `Key`.

    // A cell counts as visited while its generation is the builder's, so `begin` clears nothing.
    struct Mark {
        unsigned generation = 0;
        int id = 0;  // A clue's index in `clues_`.
    };
    struct Clue {
        int mines_needed;
        int cells_left;  // Its cells that are in no layer yet.
        int slot = -1;   // Which four bits of a key it uses, once it is active.
        int group_count = 0;
        std::array<int, 8> groups;
    };
    // A group while the order of the layers is being chosen.
    struct PendingGroup {
        int size = 0, clue_count = 0;
        bool placed = false;    // It has its layer.
        bool eligible = false;  // It has been put in `eligible_`.
        std::array<int, 8> cells, clues;
    };
    // A state, packed as four bits for each active clue.
    struct Key {
        std::array<std::uint64_t, 2> words{};

        bool operator==(const Key& other) const {
            return words[0] == other.words[0] && words[1] == other.words[1];
        }
        void add(int slot, std::uint64_t value) { words[slot / 16] += value << slot % 16 * 4; }
        int get(int slot) const { return static_cast<int>(words[slot / 16] >> slot % 16 * 4 & 15); }
    };

    InterruptPoller& poller_;
    unsigned generation_ = 0;
    std::vector<Mark> marks_;  // By cell.
    std::vector<Clue> clues_;
    std::vector<PendingGroup> pending_groups_;
    std::vector<int> eligible_;    // Groups without a layer that touch an active clue.
    std::vector<int> hash_table_;  // Indices into `next_layer_`, or -1. Empty for a small layer.
    std::vector<Key> layer_, next_layer_;
    std::vector<char> alive_;  // By node: whether a path leads from it to the last.
    std::uint32_t free_slots_ = 0;

    void collect_groups(const Position& position, int first_clue, Component& component);
    int clue_id(const Position& position, int cell, Component& component);
    int next_group(int& unplaced);
    bool add_layer(const PendingGroup& pending, int first_node, Component& component);
    int find_or_add(const Key& key);
    void prune_and_index(int nodes, Component& component);
};

}  // namespace mines
