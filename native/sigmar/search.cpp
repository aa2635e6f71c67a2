#include "sigmar/search.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>

#include "sigmar/dead_set.hpp"
#include "sigmar/mask.hpp"

namespace sigmar {
namespace {

enum Kind {
    empty, salt, air, earth = air + 3, quicksilver, vitae, mors, quintessence, lead, gold = lead + 5
};

// The order of moves, and the restarts. The Python twin has the same numbers and says why.
constexpr int unlock_worth = 12, metal_worth = 32, salt_cost = 32, noise = 56;
constexpr std::uint64_t first_round = 35;

class Search {
public:
    Search(std::string_view kinds, bool old_rules, void (*pause)())
        : old_rules_(old_rules), pause_(pause) {
        int cell = 0;
        for (int row = 0; row < 11; ++row) {
            for (int column = 0; column < 11 - std::abs(row - 5); ++column, ++cell) {
                const int bit = 12 * row + column + std::max(5 - row, 0);
                cell_of_[bit] = cell;
                of_[static_cast<unsigned char>(kinds[cell])] |= Mask::bit(bit);
            }
        }
        for (int kind = salt; kind <= gold; ++kind) start_ |= of_[kind];
        for (int kind = air; kind <= earth; ++kind) elements_ |= of_[kind];
        for (int kind = lead; kind <= gold; ++kind) metals_ |= of_[kind];
        for (int kind = air; kind <= earth; ++kind) pair_up(of_[kind], of_[kind] | of_[salt]);
        if (!old_rules) pair_up(of_[salt], of_[salt]);
        pair_up(of_[vitae], of_[mors]);
        pair_up(of_[quicksilver], metals_ ^ of_[gold]);
        moves_.reserve(512);
    }

    Outcome run(std::uint64_t budget) {
        Verdict verdict = Verdict::undecided;
        std::uint64_t round = first_round;
        while (verdict == Verdict::undecided && positions_ < budget) {
            limit_ = std::min(budget, positions_ + round);
            verdict = explore(start_);
            round += round / 10;
        }
        Outcome outcome{verdict, {}, positions_};
        for (auto move = line_.rbegin(); move != line_.rend(); ++move) {
            auto& cells = outcome.moves.emplace_back();
            while (*move) cells.push_back(cell_of_[move->pop()]);
        }
        return outcome;
    }

private:
    struct Move {
        Mask cells;
        int score;
    };

    void pair_up(Mask ones, Mask others) {
        for (Mask rest = ones; rest;) partners_[rest.pop()] |= others;
        for (Mask rest = others; rest;) partners_[rest.pop()] |= ones;
        for (Mask rest = ones & others; rest;) {
            const int cell = rest.pop();
            partners_[cell] = partners_[cell] & ~Mask::bit(cell);
        }
    }

    // Bans a pair, or allows it again.
    void toggle(Mask pair) {
        if (pair.count() != 2) return;
        const int one = pair.pop(), other = pair.pop();
        partners_[one] ^= Mask::bit(other);
        partners_[other] ^= Mask::bit(one);
    }

    Mask free_marbles(Mask left) const {
        Mask waiting = left & metals_;
        for (int kind = lead; waiting && kind <= gold; ++kind) {
            if (left & of_[kind]) {
                waiting = waiting & ~of_[kind];
                break;
            }
        }
        return open_marbles(left) & ~waiting;
    }

    bool salt_suffices(Mask left) const {
        const int stars = (left & of_[quintessence]).count(), salts = (left & of_[salt]).count();
        int odd = 0, spare = 0;
        for (int kind = air; kind <= earth; ++kind) {
            const int count = (left & of_[kind]).count() - stars;
            if (count < 0) return false;
            odd += count & 1;
            spare += count;
        }
        return odd <= salts && !(old_rules_ && salts > spare);
    }

    bool might_clear(Mask left) const {
        const Mask stars = left & of_[quintessence];
        Mask seen;
        int metals_gone = 0;
        while (left) {
            const Mask free = free_marbles(left);
            seen |= free;
            Mask gone = free & (of_[gold] | stars);
            if (seen & stars) gone |= free & elements_;
            for (Mask rest = free & ~gone; rest;) {
                const int cell = rest.pop();
                if (partners_[cell] & seen) gone |= Mask::bit(cell);
            }
            if (const Mask metal = gone & metals_ & ~of_[gold]) {
                if ((seen & of_[quicksilver]).count() > metals_gone) ++metals_gone;
                else gone ^= metal;
            }
            if (!gone) return false;
            left ^= gone;
        }
        return true;
    }

    void offer(Mask left, Mask free, Mask cells) {
        const Mask after = left ^ cells;
        if ((cells & (elements_ | of_[salt])) && !salt_suffices(after)) return;
        random_ = random_ * 1664525 + 1013904223;
        int score = static_cast<int>((random_ >> 16) % noise);
        score += unlock_worth * (free_marbles(after) & ~free).count();
        if (cells & (metals_ | of_[quintessence])) score += metal_worth;
        score -= salt_cost * (cells & of_[salt]).count();
        moves_.push_back({cells, score});
    }

    // Every way to add one free marble of each element from `kind` on to `cells`.
    void offer_quintessence(Mask left, Mask free, Mask cells, int kind) {
        if (kind > earth) return offer(left, free, cells);
        for (Mask rest = free & of_[kind]; rest;)
            offer_quintessence(left, free, cells | Mask::bit(rest.pop()), kind + 1);
    }

    void list_moves(Mask left) {
        const Mask free = free_marbles(left);
        if (const Mask ready = free & of_[gold]) return offer(left, free, Mask::bit(ready.first()));
        for (Mask rest = free; rest;) {
            const int cell = rest.pop();
            const Mask one = Mask::bit(cell);
            if (one & of_[quintessence]) offer_quintessence(left, free, one, air);
            for (Mask others = partners_[cell] & rest; others;)
                offer(left, free, one | Mask::bit(others.pop()));
        }
    }

    Verdict explore(Mask left) {
        if (!left) return Verdict::won;
        if (dead_.contains(left)) return Verdict::lost;
        if (positions_ >= limit_) return Verdict::undecided;
        if (++positions_ % 65536 == 0) pause_();
        if (!might_clear(left)) return Verdict::lost;

        // All depths share one list; this position's moves are its tail.
        const std::size_t first = moves_.size();
        list_moves(left);
        const std::size_t end = moves_.size();
        Verdict verdict = Verdict::lost;
        std::size_t next = first;
        while (verdict == Verdict::lost && next < end) {
            // Most positions need only their best move, so sorting them all would be wasted.
            const auto slot = moves_.begin() + static_cast<std::ptrdiff_t>(next++);
            const auto best = std::max_element(
                slot, moves_.end(), [](const Move& a, const Move& b) { return a.score < b.score; });
            std::rotate(slot, best, best + 1);
            const Mask cells = slot->cells;
            verdict = explore(left ^ cells);
            if (verdict == Verdict::won) line_.push_back(cells);
            toggle(cells);
        }
        while (next > first) toggle(moves_[--next].cells);
        moves_.resize(first);
        if (verdict == Verdict::lost) dead_.add(left);
        return verdict;
    }

    const bool old_rules_;
    void (*const pause_)();
    std::array<Mask, gold + 1> of_{};
    Mask start_, elements_, metals_;
    std::array<int, 128> cell_of_{};
    std::array<Mask, 128> partners_{};
    DeadSet dead_{std::size_t{1} << 22};  // 64 MiB.
    std::vector<Move> moves_;
    std::vector<Mask> line_;  // The winning moves, last first.
    std::uint64_t positions_ = 0, limit_ = 0;
    std::uint32_t random_ = 0;
};

}  // namespace

Outcome search(std::string_view kinds, bool old_rules, std::uint64_t budget, void (*pause)()) {
    const auto is_kind = [](unsigned char kind) { return kind <= gold; };
    if (kinds.size() != 91 || !std::all_of(kinds.begin(), kinds.end(), is_kind))
        throw std::invalid_argument("a board is 91 kinds, each from 0 to 15");
    return Search(kinds, old_rules, pause).run(budget);
}

}  // namespace sigmar
