#pragma once

#include "board/position.h"
#include "capi/nardy.h"
#include "cube/frame.h"

// What the Python layer does for its callers, done here for C's. Each function throws Error for nonsense.
namespace nardy::capi {

Position position_of(const nardy_situation& situation);
GameRules rules_of(const nardy_rules& rules);
Stakes stakes_of(const nardy_situation& situation, bool cubeful);
/// `rules` supplies what the diagram leaves open.
nardy_situation situation_of(const Diagram& diagram, const nardy_rules& rules);

}  // namespace nardy::capi
