#include "component_graph.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace mines {
namespace {

constexpr int edges_allowed_a_cell = 16;
constexpr std::size_t most_states_without_table = 6;

// A cell's open neighbours as bits of the 5x5 square around a clue that lies next to it.
constexpr unsigned signature(unsigned numbers, int direction_from_clue) {
    constexpr int shifts[8] = {0, 1, 2, 5, 7, 10, 11, 12};
    const unsigned square =
        (numbers & 7) | (numbers & 8) << 2 | (numbers & 16) << 3 | (numbers & 224) << 5;
    return square << shifts[direction_from_clue];
}

}  // namespace

void Sweeper::begin(const Position& position) {
    if (++round_ == 0 || static_cast<int>(marks_.size()) != position.size()) {
        marks_.assign(position.size(), {});
        round_ = 1;
    }
}

void Sweeper::sweep(const Position& position, int seed, std::int64_t spare_edges, Part& part) {
    part.clues.clear();
    part.cells.clear();
    part.boxes.clear();
    part.edges.clear();
    part.verdict = Part::Verdict::swept;
    gather(position, seed, part);

    std::int64_t limit = spare_edges;
    for (const Group& group : groups_) limit += edges_allowed_a_cell * group.size;
    layer_.assign(1, Key{});
    offers_.clear();
    free_slots_ = ~0u;
    int first_node = 0, unplaced = static_cast<int>(groups_.size()) - 1;
    for (std::size_t step = 0; step < groups_.size(); ++step) {
        const Group& group = groups_[next_group(unplaced)];
        const int states = static_cast<int>(layer_.size());
        const auto at_most = static_cast<std::int64_t>(part.edges.size()) + states;
        if (at_most > limit || !advance(group, first_node, part))
            part.verdict = Part::Verdict::too_hard;
        else if (layer_.empty())
            part.verdict = Part::Verdict::impossible;
        if (part.verdict != Part::Verdict::swept) break;
        first_node += states;
        pulse_.beat(8 * states + 16);
    }
    part.spent = static_cast<std::int64_t>(part.edges.size());
    if (part.verdict != Part::Verdict::swept) {
        part.edges = {};
        part.boxes.clear();
        part.cells.clear();
        for (const Group& group : groups_)
            part.cells.insert(part.cells.end(), &group.cells[0], &group.cells[0] + group.size);
        return;
    }
    finish(first_node + 1, part);
}

int Sweeper::clue_id(const Position& position, int cell, Part& part) {
    if (!taken(cell)) {
        marks_[cell] = {round_, static_cast<int>(clues_.size())};
        part.clues.push_back(cell);
        clues_.push_back({position[cell].owed, std::popcount(position[cell].unknown), -1, 0, {}});
    }
    return marks_[cell].id;
}

// Breadth first, so the last box found lies at a far end.
void Sweeper::gather(const Position& position, int seed, Part& part) {
    clues_.clear();
    groups_.clear();
    clue_id(position, seed, part);
    for (std::size_t done = 0; done < part.clues.size(); ++done) {
        // The cells of a box all touch the first clue that finds any of them.
        const int clue = part.clues[done], first = static_cast<int>(groups_.size());
        unsigned signatures[8];
        int found = 0;
        for_bits(position[clue].unknown, [&](int direction) {
            const int cell = clue + position.steps[direction];
            if (taken(cell)) return;
            marks_[cell].round = round_;
            const unsigned own = signature(position[cell].numbers, direction);
            int match = 0;
            while (match < found && signatures[match] != own) ++match;
            if (match == found) {
                signatures[found++] = own;
                Group& group = groups_.emplace_back();
                position.for_numbers_around(cell, [&](int number) {
                    const int id = clue_id(position, number, part);
                    group.clues[group.clue_count++] = id;
                    clues_[id].boxes[clues_[id].box_count++] = first + match;
                });
            }
            Group& group = groups_[first + match];
            group.cells[group.size++] = cell;
        });
    }
}

// The box that leaves the fewest clues unfinished; of those, the one that has waited longest.
int Sweeper::next_group(int& unplaced) {
    if (offers_.empty()) {
        while (groups_[unplaced].placed) --unplaced;
        offers_.push_back(unplaced);
    }
    std::size_t best = 0;
    int least = std::numeric_limits<int>::max();
    for (std::size_t offer = 0; offer < offers_.size() && offers_.size() > 1; ++offer) {
        const Group& group = groups_[offers_[offer]];
        int growth = 0;
        for (int n = 0; n < group.clue_count; ++n) {
            const Clue& clue = clues_[group.clues[n]];
            growth += (clue.slot < 0) - (clue.room == group.size);
        }
        if (growth < least) least = growth, best = offer;
    }
    const int chosen = offers_[best];
    offers_.erase(offers_.begin() + static_cast<std::ptrdiff_t>(best));
    groups_[chosen].placed = groups_[chosen].offered = true;
    return chosen;
}

// Makes the next layer of states. False if too many clues would be unfinished at once.
bool Sweeper::advance(const Group& group, int first_node, Part& part) {
    struct Bound {
        int slot, room;
    } bounds[8];
    Key begun, each;
    std::uint32_t finished = 0;
    for (int n = 0; n < group.clue_count; ++n) {
        Clue& clue = clues_[group.clues[n]];
        if (clue.slot < 0) {
            clue.slot = std::countr_zero(free_slots_);
            if (clue.slot == most_slots) return false;
            free_slots_ &= free_slots_ - 1;
            begun.add(clue.slot, static_cast<std::uint64_t>(clue.owed));
            for (int box = 0; box < clue.box_count; ++box)
                if (!std::exchange(groups_[clue.boxes[box]].offered, true))
                    offers_.push_back(clue.boxes[box]);
        }
        each.add(clue.slot, 1);
        clue.room -= group.size;
        bounds[n] = {clue.slot, clue.room};
        if (!bounds[n].room) finished |= 1u << clue.slot;
    }
    free_slots_ |= finished;

    Box box{static_cast<int>(part.cells.size()), group.size, static_cast<int>(part.edges.size())};
    for (int n = 0; n < group.size; ++n) part.cells.push_back(group.cells[n]);
    next_.clear();
    table_.clear();
    if (layer_.size() > most_states_without_table)
        table_.resize(std::bit_ceil(layer_.size() * (group.size + 2)), -1);
    const int first_next = first_node + static_cast<int>(layer_.size());
    int from = first_node;
    for (Key key : layer_) {
        for (int word : {0, 1}) key.words[word] += begun.words[word];
        int fewest = 0, most = group.size;
        for (int n = 0; n < group.clue_count; ++n) {
            const int owed = key.at(bounds[n].slot);
            fewest = std::max(fewest, owed - bounds[n].room);
            most = std::min(most, owed);
        }
        for (int mines = fewest; mines <= most; ++mines) {
            Key after = key;
            for (int word : {0, 1}) after.words[word] -= each.words[word] * mines;
            part.edges.push_back({from, first_next + find_or_add(after), mines});
        }
        ++from;
    }
    box.end_edge = static_cast<int>(part.edges.size());
    part.boxes.push_back(box);
    layer_.swap(next_);
    return true;
}

int Sweeper::find_or_add(const Key& key) {
    const int count = static_cast<int>(next_.size());
    if (table_.empty()) {
        for (int state = 0; state < count; ++state)
            if (next_[state] == key) return state;
    } else {
        const std::uint64_t hash =
            (key.words[0] + key.words[1] * 0xD6E8FEB86659FD93) * 0x9E3779B97F4A7C15;
        auto at = static_cast<std::size_t>(hash >> (64 - std::countr_zero(table_.size())));
        for (; table_[at] >= 0; at = (at + 1) & (table_.size() - 1))
            if (next_[table_[at]] == key) return table_[at];
        table_[at] = count;
    }
    next_.push_back(key);
    return count;
}

// Drops the dead ends, and finds how many mines can lie on the way to each node.
void Sweeper::finish(int nodes, Part& part) {
    alive_.assign(nodes, false);
    alive_.back() = true;
    for (auto edge = part.edges.rbegin(); edge != part.edges.rend(); ++edge)
        alive_[edge->from] |= alive_[edge->to];

    part.nodes.assign(nodes, {std::numeric_limits<int>::max(), -1, 0});
    part.nodes[0] = {0, 0, 0};
    int kept = 0;
    for (Box& box : part.boxes) {
        const auto edges = part.edges_of(box);
        box.first_edge = kept;
        for (const Edge edge : edges) {
            if (!alive_[edge.to]) continue;
            Node &from = part.nodes[edge.from], &to = part.nodes[edge.to];
            to.fewest = std::min(to.fewest, from.fewest + edge.mines);
            to.most = std::max(to.most, from.most + edge.mines);
            box.counts |= 1u << edge.mines;
            part.edges[kept++] = edge;
        }
        box.end_edge = kept;
    }
    part.edges.resize(kept);
    part.entries = 0;
    for (Node& node : part.nodes) {
        node.at =
            static_cast<int>(part.entries);  // Nobody tallies a part so large that this wraps.
        if (node.most >= 0) part.entries += node.length();
    }
}

}  // namespace mines
