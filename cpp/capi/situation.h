#pragma once

#include "board/position.h"
#include "capi/nardy.h"
#include "cube/stakes.h"

// What the Python layer does for its callers, done here for C's. Each function throws Error for nonsense.
namespace nardy::capi {

Position position_of(const nardy_situation& situation);
Rules rules_of(const nardy_situation& situation);
Stakes stakes_of(const nardy_situation& situation, bool cubeful);

}  // namespace nardy::capi
