// Turns one part of the frontier into a graph whose paths are its solutions.
//
// Cells that touch the same clues form a *box*. The sweep takes one box at a time. Its state is the
// mines still owed to each clue that is begun but not finished, and equal states share a node, so
// the graph stays small where the solutions are beyond number. sweep.py does the same in Python.
#pragma once

#include <span>

#include "position.hpp"
#include "interrupt_poller.hpp"

namespace mines {

// choose[n][k], for as many cells as a box can hold.
inline constexpr auto choose = [] {
    std::array<std::array<double, 9>, 9> table{};
    for (std::size_t n = 0; n < 9; ++n) {
        table[n][0] = 1;
        for (std::size_t k = 1; k <= n; ++k) table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
    }
    return table;
}();

struct Box {
    int first_cell, size;
    int first_edge = 0, end_edge = 0;
    unsigned counts = 0;  // Bit k is set if some solution puts k mines here.
};

struct Edge {
    int from, to, mines;
};

// Paths reach a node with from `fewest` to `most` mines. A tally keeps their counts from `at` on.
struct Node {
    int fewest, most, at;

    int length() const { return most - fewest + 1; }
};

struct Part {
    enum class Verdict { swept, impossible, too_hard };

    Verdict verdict = Verdict::swept;
    std::vector<int> clues, cells;
    std::vector<Box> boxes;   // In the order of the sweep.
    std::vector<Edge> edges;  // Only those on a whole path. Paths start at node 0.
    std::vector<Node> nodes;  // Paths end at the last.
    std::int64_t entries = 0;  // The size of a tally.
    std::int64_t spent = 0;    // The edges that were made, dead ends included.

    std::span<const int> cells_of(const Box& box) const {
        return {cells.data() + box.first_cell, static_cast<std::size_t>(box.size)};
    }
    std::span<const Edge> edges_of(const Box& box) const {
        return {edges.data() + box.first_edge, edges.data() + box.end_edge};
    }
    const Node& last() const { return nodes.back(); }
};

class Sweeper {
public:
    explicit Sweeper(Pulse& pulse) : pulse_(pulse) {}

    // Forgets which clues have been taken.
    void begin(const Position& position);
    bool taken(int clue) const { return marks_[clue].round == round_; }

    // Sweeps all that is linked to a clue. A part may use `spare_edges` beyond a small allowance.
    void sweep(const Position& position, int seed, std::int64_t spare_edges, Part& part);

private:
    static constexpr int most_slots = 32;

    struct Mark {
        unsigned round = 0;
        int id = 0;
    };
    struct Clue {
        int owed, room;  // `room` is its cells that the sweep has not yet passed.
        int slot = -1;   // Its four bits in a key, once it is begun.
        int box_count = 0;
        std::array<int, 8> boxes;
    };
    struct Group {
        int size = 0, clue_count = 0;
        bool placed = false, offered = false;
        std::array<int, 8> cells, clues;
    };
    struct Key {
        std::array<std::uint64_t, 2> words{};

        bool operator==(const Key& other) const {
            return words[0] == other.words[0] && words[1] == other.words[1];
        }
        void add(int slot, std::uint64_t value) { words[slot / 16] += value << slot % 16 * 4; }
        int at(int slot) const { return static_cast<int>(words[slot / 16] >> slot % 16 * 4 & 15); }
    };

    Pulse& pulse_;
    unsigned round_ = 0;
    std::vector<Mark> marks_;
    std::vector<Clue> clues_;
    std::vector<Group> groups_;
    std::vector<int> offers_, table_;
    std::vector<Key> layer_, next_;
    std::vector<char> alive_;
    std::uint32_t free_slots_ = 0;

    void gather(const Position& position, int seed, Part& part);
    int clue_id(const Position& position, int cell, Part& part);
    int next_group(int& unplaced);
    bool advance(const Group& group, int first_node, Part& part);
    int find_or_add(const Key& key);
    void finish(int nodes, Part& part);
};

}  // namespace mines
