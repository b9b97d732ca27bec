#pragma once

#include "capi/nardy.h"
#include "engine/answers.h"
#include "engine/situation.h"

// Conversions between the structs of nardy.h and the core's own. Those from C throw Error for what has no meaning.
namespace nardy::capi {

Position position_of(const nardy_position& position);
/// Its steps must fit the position, but need not fit any dice.
Play play_of(const Position& position, const nardy_play& play);
GameRules rules_of(const nardy_rules& rules);
/// The dice are zeros before the roll.
Setup setup_of(const nardy_situation* situation, int die1 = 0, int die2 = 0);
Situation situation_of(const nardy_situation* situation, int die1 = 0, int die2 = 0);

void write_setup(const Setup& setup, nardy_situation& situation);
nardy_position to_c(const Position& position);
nardy_play to_c(const Position& position, Play play);
nardy_probabilities to_c(const Chances& chances);
nardy_evaluation to_c(const Evaluation& evaluation);
/// With no trials, its means are zero.
nardy_rollout_result to_c(const RolloutResult& result);

}  // namespace nardy::capi
