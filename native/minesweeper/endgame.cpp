#include "endgame.hpp"

namespace mines {
namespace {

// Counts the mines on all 64 cells at once. Plane n holds bit n of every count.
class Counters {
public:
    explicit Counters(std::span<const Mask> masks) : used_(std::bit_width(masks.size())) {
        std::fill_n(planes_, used_, 0);
        for (Mask carry : masks)
            for (Mask* plane = planes_; carry; ++plane) {
                const Mask next = *plane & carry;
                *plane ^= carry;
                carry = next;
            }
    }

    // The fewest mines on any of the cells, which are narrowed to those that have so few.
    int fewest(Mask& cells) const {
        int count = 0;
        for (int plane = used_; plane--;) {
            if (const Mask lower = cells & ~planes_[plane])
                cells = lower;
            else
                count |= 1 << plane;
        }
        return count;
    }

private:
    int used_;
    Mask planes_[32];
};

std::uint64_t hash(std::span<const Mask> masks) {
    std::uint64_t sum = 0;
    for (Mask mask : masks) {
        mask = (mask ^ mask >> 30) * 0xBF58476D1CE4E5B9;
        mask = (mask ^ mask >> 27) * 0x94D049BB133111EB;
        sum += mask ^ mask >> 31;
    }
    return sum;
}

}  // namespace

Endgame::Endgame(const Layouts& layouts, Limits limits, Pulse& pulse)
    : layouts_(layouts),
      limits_(limits),
      pulse_(pulse),
      arena_(layouts.masks),
      memos_(std::bit_ceil(std::min<std::size_t>(layouts.masks.size() * 8, 1 << 22))) {}

int Endgame::wins_after(int bit, int need) {
    const int all = static_cast<int>(layouts_.masks.size());
    Mask mined = 0;
    const int size = keep_safe(0, all, bit, mined);
    const int found = size < std::max(need, 1) ? size : settle_groups(0, split(all, size, 0), need);
    arena_.resize(all);
    return found;
}

int Endgame::wins(int& bit) {
    const int all = static_cast<int>(layouts_.masks.size());
    const int total = split(0, all, 0);
    if (groups_.size() == 1 && groups_[0].size == all) {
        const Group group = groups_[0];
        groups_.clear();
        return guess(group, 0, &bit);
    }
    bit = std::countr_zero(all == 2 ? layouts_.masks[0] ^ layouts_.masks[1] : 1);
    return settle_groups(0, total, 0);
}

// Copies the layouts in which a cell is safe to the end of the arena.
int Endgame::keep_safe(std::size_t at, int size, int bit, Mask& mined) {
    const std::size_t start = arena_.size();
    arena_.resize(start + size);
    Mask* kept = &arena_[start];
    for (Mask mask : masks(at, size)) {
        const Mask safe = ~mask >> bit & 1;
        *kept = mask;
        kept += safe;
        mined |= mask & (0 - safe);
    }
    return static_cast<int>(kept - &arena_[start]);
}

// Opens every safe cell. Adds the stuck groups that need a search to `groups_`, and returns an
// upper bound on the wins. `asked` marks cells that are known to show one number throughout.
int Endgame::split(std::size_t at, int size, Mask asked) {
    if (size == 1) return 1;
    limits_.steps -= size;
    Mask some = 0, all = ~Mask{0};
    for (Mask mask : masks(at, size)) some |= mask, all &= mask;
    const Mask doubtful = some & ~all, cells = ~Mask{0} >> (64 - layouts_.cells.size());
    for (Mask safe = cells & ~some & ~asked; safe; safe &= safe - 1) {
        const int bit = std::countr_zero(safe);
        asked |= Mask{1} << bit;
        const Mask around = layouts_.around[bit] & doubtful;
        if (!around) continue;
        int counts[9] = {};
        for (Mask mask : masks(at, size)) ++counts[std::popcount(mask & around)];
        if (counts[std::popcount(arena_[at] & around)] == size) continue;
        if (size == 2) return 2;
        std::size_t ends[9], end = arena_.size();
        for (int number = 0; number < 9; ++number) ends[number] = end, end += counts[number];
        arena_.resize(end);
        for (Mask mask : masks(at, size)) arena_[ends[std::popcount(mask & around)]++] = mask;
        int total = 0;
        for (int number = 0; number < 9; ++number)
            if (counts[number])
                total += split(ends[number] - counts[number], counts[number], asked);
        return total;
    }
    if (size == 2) return 1;
    const std::uint64_t key = hash(masks(at, size));
    const Memo known = memo(key);
    if (known.key == key && known.exact) return known.bound;
    Mask safest = doubtful;
    const int bound =
        known.key == key ? known.bound : size - Counters(masks(at, size)).fewest(safest);
    groups_.push_back({at, size, bound, asked, doubtful, key});
    return bound;
}

// Replaces the bounds of the groups from `first` on by their wins, until `need` is out of reach.
int Endgame::settle_groups(std::size_t first, int total, int need) {
    std::sort(groups_.begin() + static_cast<std::ptrdiff_t>(first), groups_.end(),
              [](const Group& a, const Group& b) {
                  return a.size != b.size ? a.size > b.size : a.at < b.at;
              });
    for (std::size_t n = first; n < groups_.size() && total >= need; ++n) {
        total -= groups_[n].bound;
        total += guess(groups_[n], need - total);
    }
    groups_.resize(first);
    return total;
}

int Endgame::guess(Group group, int need, int* best_bit) {
    pulse_.beat(16 * group.size);
    if (exhausted()) return 1;
    const Counters counters(masks(group.at, group.size));
    int best = 1, bound = 1, moves = group.size > limits_.narrow_above ? limits_.breadth : 64;
    Mask tried = 0;
    for (Mask left = group.doubtful; left && moves;) {
        Mask safest = left;
        const int safe = group.size - counters.fewest(safest), bit = std::countr_zero(safest);
        if (best_bit && left == group.doubtful) *best_bit = bit;
        left &= ~(Mask{1} << bit);
        const int target = std::max(need, best + 1);
        if (safe < target) {
            bound = std::max(bound, safe);
            break;
        }
        const std::size_t at = arena_.size(), first = groups_.size();
        Mask mined = 0;
        keep_safe(group.at, group.size, bit, mined);
        limits_.steps -= group.size;
        // A cell that was tried, and is safe whenever this one is, does at least as well.
        if (!(tried & ~mined)) {
            const int total = split(at, safe, group.asked);
            if (groups_.size() > first && groups_[first].size == safe) {
                groups_.pop_back();  // The cell is dead: it shows nothing.
            } else {
                const int found = settle_groups(first, total, target);
                if (found >= target && best_bit) *best_bit = bit;
                if (found >= target) best = found;
                bound = std::max(bound, found);
                tried |= Mask{1} << bit;
                --moves;
            }
        }
        arena_.resize(at);
    }
    const bool exact = bound == best;
    memo(group.key) = {group.key, bound, exact};
    return bound;
}

}  // namespace mines
