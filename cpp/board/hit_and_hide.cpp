#include "board/hit_and_hide.h"

#include <algorithm>

#include "board/steps.h"

namespace nardy {
namespace {

/// Under the ban the order of steps matters, so every order is tried and the results are compared.
class OrderedGenerator {
   public:
    OrderedGenerator(const Position& position, Roll roll, Bitboard watched_blots, PlayList& list)
        : open_(open_points(position)),
          watched_blots_(watched_blots),
          length_(roll.is_double() ? 4 : 2),
          all_pips_((roll.high + roll.low) * length_ / 2),
          list_(list) {
        list_.size = 0;
        extend(position, Play{0}, 0, 0, roll.high, roll.low, 0);
        if (!roll.is_double()) extend(position, Play{0}, 0, 0, roll.low, roll.high, 0);
    }

   private:
    static constexpr std::size_t kSlots = 4096;
    static_assert(kSlots > kMostPlays);

    void extend(const Position& position, Play play, int index, int pips, int die, int next_die, Bitboard hit_points) {
        if (index > 0) offer(position, play, position.is_over() ? all_pips_ : pips);
        if (index == length_) return;
        const Side& side = position.mover;
        for (Bitboard sources = movable(side.occupied, open_, die); sources != 0; sources &= sources - 1) {
            const int from = lowest(sources);
            const int to = destination(from, die);
            if ((hit_points & side.blots() & bit(from)) != 0 && (side.occupied & bit(to)) != 0) continue;
            const bool hits = (watched_blots_ & bit(to)) != 0 && position.opponent.count[kBar - to] != 0;
            Position next = position;
            next.step(from, to);
            const Bitboard hitters = (hit_points | (hits ? bit(to) : 0)) & next.mover.occupied;
            extend(next, play.with(index, from, to), index + 1, pips + die, next_die, die, hitters);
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

    Bitboard open_;
    Bitboard watched_blots_;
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
    const Bitboard watched = mirrored(position.opponent.blots()) & (rule == HitAndHide::Never ? kPoints : kHome);
    if (std::any_of(list.begin(), list.end(), [&](Play play) { return moves_on_after_hit(play, watched); })) {
        const OrderedGenerator generator(position, roll, watched, list);
    }
}

}  // namespace nardy
