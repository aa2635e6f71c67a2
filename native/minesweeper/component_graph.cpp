#include "component_graph.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace mines {
namespace {

// Edges that every component may use, so that easy ones are built after the budget is spent.
constexpr int free_edges_per_cell = 16;
// Up to this many states in a layer, the next layer is searched linearly.
constexpr std::size_t most_states_without_hashing = 6;

// A cell's open neighbours, as bits of the 5x5 window around a clue next to it. Two cells of that
// clue are in one group if their signatures are equal.
constexpr unsigned signature(unsigned numbers, int direction_from_clue) {
    constexpr int shifts[8] = {0, 1, 2, 5, 7, 10, 11, 12};
    const unsigned window =
        (numbers & 7) | (numbers & 8) << 2 | (numbers & 16) << 3 | (numbers & 224) << 5;
    return window << shifts[direction_from_clue];
}

}  // namespace

void GraphBuilder::begin(const Position& position) {
    if (++generation_ == 0 || static_cast<int>(marks_.size()) != position.size()) {
        marks_.assign(position.size(), {});
        generation_ = 1;
    }
}

void GraphBuilder::build(const Position& position, int first_clue, std::int64_t spare_edges,
                         Component& component) {
    component.clues.clear();
    component.cells.clear();
    component.groups.clear();
    component.edges.clear();
    component.status = Component::Status::built;
    collect_groups(position, first_clue, component);

    std::int64_t limit = spare_edges;
    for (const PendingGroup& pending : pending_groups_) limit += free_edges_per_cell * pending.size;
    layer_.assign(1, Key{});
    eligible_.clear();
    free_slots_ = ~0u;
    int first_node = 0, unplaced = static_cast<int>(pending_groups_.size()) - 1;
    for (std::size_t step = 0; step < pending_groups_.size(); ++step) {
        const PendingGroup& pending = pending_groups_[next_group(unplaced)];
        const int states = static_cast<int>(layer_.size());
        const auto at_most = static_cast<std::int64_t>(component.edges.size()) + states;
        if (at_most > limit || !add_layer(pending, first_node, component))
            component.status = Component::Status::too_hard;
        else if (layer_.empty())
            component.status = Component::Status::impossible;
        if (component.status != Component::Status::built) break;
        first_node += states;
        poller_.add_work(8 * states + 16);
    }
    component.edges_made = static_cast<std::int64_t>(component.edges.size());
    if (component.status != Component::Status::built) {
        component.edges = {};
        component.groups.clear();
        component.cells.clear();
        for (const PendingGroup& pending : pending_groups_)
            component.cells.insert(component.cells.end(), &pending.cells[0],
                                   &pending.cells[0] + pending.size);
        return;
    }
    prune_and_index(first_node + 1, component);
}

// A clue's index in `clues_`, to which it is added if it is new.
int GraphBuilder::clue_id(const Position& position, int cell, Component& component) {
    if (!visited(cell)) {
        marks_[cell] = {generation_, static_cast<int>(clues_.size())};
        component.clues.push_back(cell);
        clues_.push_back(
            {position[cell].mines_needed, std::popcount(position[cell].unknown_around), -1, 0, {}});
    }
    return marks_[cell].id;
}

// Finds the component's clues and groups, breadth first, so the last group lies at a far end.
void GraphBuilder::collect_groups(const Position& position, int first_clue, Component& component) {
    clues_.clear();
    pending_groups_.clear();
    clue_id(position, first_clue, component);
    for (std::size_t done = 0; done < component.clues.size(); ++done) {
        // The cells of a group all touch the first clue that finds any of them.
        const int clue = component.clues[done], first = static_cast<int>(pending_groups_.size());
        unsigned signatures[8];
        int found = 0;
        for_bits(position[clue].unknown_around, [&](int direction) {
            const int cell = clue + position.offsets[direction];
            if (visited(cell)) return;
            marks_[cell].generation = generation_;
            const unsigned own = signature(position[cell].open_around, direction);
            int match = 0;
            while (match < found && signatures[match] != own) ++match;
            if (match == found) {
                signatures[found++] = own;
                PendingGroup& pending = pending_groups_.emplace_back();
                position.for_numbers_around(cell, [&](int number) {
                    const int id = clue_id(position, number, component);
                    pending.clues[pending.clue_count++] = id;
                    clues_[id].groups[clues_[id].group_count++] = first + match;
                });
            }
            PendingGroup& pending = pending_groups_[first + match];
            pending.cells[pending.size++] = cell;
        });
    }
}

// The group for the next layer: the one that leaves the fewest clues active, and of those the one
// that has been eligible longest. With none eligible, it is the last that has no layer.
int GraphBuilder::next_group(int& unplaced) {
    if (eligible_.empty()) {
        while (pending_groups_[unplaced].placed) --unplaced;
        eligible_.push_back(unplaced);
    }
    std::size_t best = 0;
    int least = std::numeric_limits<int>::max();
    for (std::size_t index = 0; index < eligible_.size() && eligible_.size() > 1; ++index) {
        const PendingGroup& pending = pending_groups_[eligible_[index]];
        int growth = 0;
        for (int n = 0; n < pending.clue_count; ++n) {
            const Clue& clue = clues_[pending.clues[n]];
            growth += (clue.slot < 0) - (clue.cells_left == pending.size);
        }
        if (growth < least) least = growth, best = index;
    }
    const int chosen = eligible_[best];
    eligible_.erase(eligible_.begin() + static_cast<std::ptrdiff_t>(best));
    pending_groups_[chosen].placed = pending_groups_[chosen].eligible = true;
    return chosen;
}

// Adds the layer of one group. False if more clues would be active than a key can hold.
bool GraphBuilder::add_layer(const PendingGroup& pending, int first_node, Component& component) {
    struct Bound {
        int slot, cells_left;
    } bounds[8];
    Key started, one_mine;
    std::uint32_t finished = 0;
    for (int n = 0; n < pending.clue_count; ++n) {
        Clue& clue = clues_[pending.clues[n]];
        if (clue.slot < 0) {
            clue.slot = std::countr_zero(free_slots_);
            if (clue.slot == most_slots) return false;
            free_slots_ &= free_slots_ - 1;
            started.add(clue.slot, static_cast<std::uint64_t>(clue.mines_needed));
            for (int group = 0; group < clue.group_count; ++group)
                if (!std::exchange(pending_groups_[clue.groups[group]].eligible, true))
                    eligible_.push_back(clue.groups[group]);
        }
        one_mine.add(clue.slot, 1);
        clue.cells_left -= pending.size;
        bounds[n] = {clue.slot, clue.cells_left};
        if (!bounds[n].cells_left) finished |= 1u << clue.slot;
    }
    free_slots_ |= finished;

    CellGroup group{static_cast<int>(component.cells.size()), pending.size,
                    static_cast<int>(component.edges.size())};
    for (int n = 0; n < pending.size; ++n) component.cells.push_back(pending.cells[n]);
    next_layer_.clear();
    hash_table_.clear();
    if (layer_.size() > most_states_without_hashing)
        hash_table_.resize(std::bit_ceil(layer_.size() * (pending.size + 2)), -1);
    const int first_next = first_node + static_cast<int>(layer_.size());
    int from = first_node;
    for (Key key : layer_) {
        for (int word : {0, 1}) key.words[word] += started.words[word];
        int fewest = 0, most = pending.size;
        for (int n = 0; n < pending.clue_count; ++n) {
            const int mines_needed = key.get(bounds[n].slot);
            fewest = std::max(fewest, mines_needed - bounds[n].cells_left);
            most = std::min(most, mines_needed);
        }
        for (int mines = fewest; mines <= most; ++mines) {
            Key after = key;
            for (int word : {0, 1}) after.words[word] -= one_mine.words[word] * mines;
            component.edges.push_back({from, first_next + find_or_add(after), mines});
        }
        ++from;
    }
    group.end_edge = static_cast<int>(component.edges.size());
    component.groups.push_back(group);
    layer_.swap(next_layer_);
    return true;
}

// A state's index in the next layer, to which it is added if it is new.
int GraphBuilder::find_or_add(const Key& key) {
    const int count = static_cast<int>(next_layer_.size());
    if (hash_table_.empty()) {
        for (int state = 0; state < count; ++state)
            if (next_layer_[state] == key) return state;
    } else {
        const std::uint64_t hash =
            (key.words[0] + key.words[1] * 0xD6E8FEB86659FD93) * 0x9E3779B97F4A7C15;
        auto at = static_cast<std::size_t>(hash >> (64 - std::countr_zero(hash_table_.size())));
        for (; hash_table_[at] >= 0; at = (at + 1) & (hash_table_.size() - 1))
            if (next_layer_[hash_table_[at]] == key) return hash_table_[at];
        hash_table_[at] = count;
    }
    next_layer_.push_back(key);
    return count;
}

// Drops the dead ends, and finds how many mines can lie on the way to each node.
void GraphBuilder::prune_and_index(int nodes, Component& component) {
    alive_.assign(nodes, false);
    alive_.back() = true;
    for (auto edge = component.edges.rbegin(); edge != component.edges.rend(); ++edge)
        alive_[edge->from] |= alive_[edge->to];

    component.nodes.assign(nodes, {std::numeric_limits<int>::max(), -1, 0});
    component.nodes[0] = {0, 0, 0};
    int kept = 0;
    for (CellGroup& group : component.groups) {
        const auto edges = component.edges_of(group);
        group.first_edge = kept;
        for (const Edge edge : edges) {
            if (!alive_[edge.to]) continue;
            Node &from = component.nodes[edge.from], &to = component.nodes[edge.to];
            to.fewest = std::min(to.fewest, from.fewest + edge.mines);
            to.most = std::max(to.most, from.most + edge.mines);
            group.mine_counts |= 1u << edge.mines;
            component.edges[kept++] = edge;
        }
        group.end_edge = kept;
    }
    component.edges.resize(kept);
    component.table_size = 0;
    for (Node& node : component.nodes) {
        // This can wrap only in a component that is too large to be counted.
        node.offset = static_cast<int>(component.table_size);
        if (node.most >= 0) component.table_size += node.length();
    }
}

}  // namespace mines
