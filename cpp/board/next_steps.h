#pragma once

#include <span>
#include <vector>

#include "board/plays.h"

namespace nardy {

struct DieStep {
    int from;
    int to;
    int die;
};

/// A play that is being made die by die.
struct PlaySoFar {
    /// With the same player on roll.
    Position position;
    std::vector<DieStep> made;
    /// Each step that can still become a legal play, the rearmost first. None once the play is whole.
    std::vector<DieStep> next;
};

/// A step in `made` may have 0 for its die. Throws Error unless they begin a legal play.
PlaySoFar play_so_far(const Position& position, Roll roll, Rules rules, std::span<const DieStep> made);

}  // namespace nardy
