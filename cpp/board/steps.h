#pragma once

#include "board/position.h"

namespace nardy {

/// The points that the mover may land on.
constexpr Bitboard open_points(const Position& position) { return kPoints & ~mirrored(position.opponent.closed); }

/// The places among `occupied` from which a checker may play `die`.
constexpr Bitboard movable(Bitboard occupied, Bitboard open, int die) {
    Bitboard sources = occupied & (open << die);
    if (occupied >= bit(kBar)) return sources & bit(kBar);
    if (occupied <= kHome) sources |= occupied & (occupied < bit(die) ? bit(highest(occupied)) : bit(die));
    return sources;
}

constexpr int destination(int from, int die) { return from > die ? from - die : kOff; }

}  // namespace nardy
