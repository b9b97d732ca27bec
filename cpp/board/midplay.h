#pragma once

#include "board/steps.h"

namespace nardy {

/// The opponent's blots after whose hit a checker may not hide.
constexpr Bitboard watched_blots(const Position& position, HitAndHide rule) {
    if (rule == HitAndHide::Allowed) return 0;
    return mirrored(position.opponent.blots()) & (rule == HitAndHide::Never ? kPoints : kHome);
}

/// A position part of the way through a play, with what the ban on hit and hide must remember.
struct Midplay {
    Position position;
    Bitboard watched = 0;
    /// Where checkers stand that have hit a watched blot.
    Bitboard hitters = 0;

    /// The places from which a checker may play `die`.
    [[nodiscard]] constexpr Bitboard sources(int die) const {
        const Side& side = position.mover;
        return movable(side.occupied, open_points(position), die) & ~(hitters & side.blots() & (side.occupied << die));
    }

    [[nodiscard]] constexpr Midplay after(int from, int die) const {
        const int to = destination(from, die);
        Midplay next = *this;
        next.position.step(from, to);
        next.watched &= ~bit(to);
        next.hitters = (hitters | (watched & bit(to))) & next.position.mover.occupied;
        return next;
    }
};

}  // namespace nardy
