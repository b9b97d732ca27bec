#include "board/hit_and_hide.h"

#include <algorithm>

#include "board/midplay.h"

namespace nardy {
namespace {

/// Under the ban the order of steps matters, so every order is tried and the results are compared.
class OrderedGenerator {
   public:
    OrderedGenerator(const Midplay& start, Roll roll, PlayList& list)
        : length_(roll.is_double() ? 4 : 2), all_pips_((roll.high + roll.low) * length_ / 2), list_(list) {
        list_.size = 0;
        extend(start, Play{0}, 0, 0, roll.high, roll.low);
        if (!roll.is_double()) extend(start, Play{0}, 0, 0, roll.low, roll.high);
    }

   private:
    static constexpr std::size_t kSlots = 4096;
    static_assert(kSlots > kMostPlays);

    void extend(const Midplay& so_far, Play play, int index, int pips, int die, int next_die) {
        if (index > 0) offer(so_far.position, play, so_far.position.is_over() ? all_pips_ : pips);
        if (index == length_) return;
        for (Bitboard sources = so_far.sources(die); sources != 0; sources &= sources - 1) {
            const int from = lowest(sources);
            extend(so_far.after(from, die), play.with(index, from, destination(from, die)), index + 1, pips + die,
                   next_die, die);
        }
    }

    /// Most pips of dice used is both "as much of the roll as possible" and "the larger die".
    void offer(const Position& result, Play play, int pips) {
        if (pips < most_pips_) return;
        if (pips > most_pips_) {
            most_pips_ = pips;
            list_.size = 0;
            used_.fill(0);
        }
        const std::uint64_t key = result.key();
        std::size_t slot = key % kSlots;
        for (; (used_[slot / 64] >> (slot % 64) & 1) != 0; slot = (slot + 1) % kSlots) {
            if (keys_[slot] == key) return;
        }
        used_[slot / 64] |= std::uint64_t{1} << (slot % 64);
        keys_[slot] = key;
        list_.plays[list_.size++] = play;
    }

    int length_;
    int all_pips_;
    int most_pips_ = 0;
    PlayList& list_;
    std::array<std::uint64_t, kSlots / 64> used_{};
    std::array<std::uint64_t, kSlots> keys_;
};

bool moves_on_after_hit(Play play, Bitboard blots) {
    Bitboard hit = 0;
    for (; !play.empty(); play = play.rest()) {
        if ((hit & bit(play.first().from)) != 0) return true;
        hit |= blots & bit(play.first().to);
    }
    return false;
}

}  // namespace

void ban_hit_and_hide(const Position& position, Roll roll, HitAndHide rule, PlayList& list) {
    const Bitboard watched = watched_blots(position, rule);
    if (std::any_of(list.begin(), list.end(), [&](Play play) { return moves_on_after_hit(play, watched); })) {
        const OrderedGenerator generator({position, watched}, roll, list);
    }
}

}  // namespace nardy
