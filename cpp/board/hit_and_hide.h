#pragma once

#include "board/plays.h"

namespace nardy {

/// Turns the standard plays in `list` into those that are legal where hitting and hiding is banned.
void ban_hit_and_hide(const Position& position, Roll roll, HitAndHide rule, PlayList& list);

}  // namespace nardy
