// The baseline: depth-first search with a set of dead positions, and nothing else.
// It shares our bit masks and our hash set, so that only the method differs.
#include <algorithm>
#include <cstdlib>

#include "sigmar/dead_set.hpp"
#include "sigmar/mask.hpp"

namespace {

using sigmar::Mask;

enum Kind { salt = 1, air, earth = 5, quicksilver, vitae, mors, lead = 10, gold = 15 };

bool match(int one, int other) {
    if (one > other) std::swap(one, other);
    if (other <= earth) return one == other || one == salt;
    return (one == vitae && other == mors) || (one == quicksilver && other >= lead && other < gold);
}

struct PlainSearch {
    int kind_at[128] = {};
    Mask of_kind[16];
    sigmar::DeadSet dead{std::size_t{1} << 26};  // So large that it never has to forget.

    bool wins(Mask left) {
        if (!left) return true;
        if (dead.contains(left)) return false;
        Mask free = sigmar::open_marbles(left);
        int metal = lead;
        while (metal < gold && !(left & of_kind[metal])) ++metal;
        while (++metal <= gold) free = free & ~of_kind[metal];
        while (free) {
            const int one = free.pop();
            const Mask rest = left ^ Mask::bit(one);
            if (kind_at[one] == gold && wins(rest)) return true;
            for (Mask others = free; others;) {
                const int other = others.pop();
                if (match(kind_at[one], kind_at[other]) && wins(rest ^ Mask::bit(other)))
                    return true;
            }
        }
        dead.add(left);
        return false;
    }
};

}  // namespace

extern "C" int plain_search(const unsigned char* kinds) {
    PlainSearch search;
    Mask start;
    for (int row = 0; row < 11; ++row) {
        for (int column = 0; column < 11 - std::abs(row - 5); ++column, ++kinds) {
            const int bit = 12 * row + column + std::max(5 - row, 0);
            search.kind_at[bit] = *kinds;
            search.of_kind[*kinds] |= Mask::bit(bit);
            if (*kinds) start |= Mask::bit(bit);
        }
    }
    return search.wins(start);
}
