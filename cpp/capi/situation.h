#pragma once

#include "board/plays.h"
#include "capi/nardy.h"
#include "cube/frame.h"
#include "eval/probabilities.h"

// What the Python layer does for its callers, done here for C's. Each function throws Error for nonsense.
namespace nardy::capi {

Position position_of(const nardy_position& position);
/// Its steps must fit the position, but need not fit any dice.
Play play_of(const Position& position, const nardy_play& play);
GameRules rules_of(const nardy_rules& rules);
/// With the player on roll at the bottom.
Diagram diagram_of(const nardy_situation& situation);
/// `rules` supplies what the diagram leaves open.
nardy_situation situation_of(const Diagram& diagram, const nardy_rules& rules);

nardy_position to_c(const Position& position);
nardy_probabilities to_c(const Probabilities& chances);
nardy_play to_c(const Position& position, Play play);

/// A situation in the core's terms.
struct Question {
    Position position;
    Rules rules;
    Stakes stakes;

    explicit Question(const nardy_situation* situation, bool cubeful = true);
};

}  // namespace nardy::capi
