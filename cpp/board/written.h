#pragma once

#include <vector>

#include "board/plays.h"

namespace nardy {

/// A play as people write it. Each step may take several dice, and its places are 0 to 25.
struct WrittenPlay {
    std::vector<Step> steps;
    /// The points that are marked as hits.
    Bitboard starred = 0;
};

/// The legal plays that fit best: none if it is illegal, and several if it is ambiguous. A checker hits wherever it is
/// said to land. On its way it hits only if it must, or if a star says so. No steps fit a blocked roll, as the empty
/// play.
void fitting_plays(const Position& position, Roll roll, Rules rules, const WrittenPlay& written, PlayList& fitting);

}  // namespace nardy
