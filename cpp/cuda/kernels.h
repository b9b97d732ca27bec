#pragma once

#include "cuda/choices.h"
#include "cuda/self_play.h"
#include "cuda/shortlists.h"
#include "cuda/trials.h"

// clang-format off
#define NARDY_EACH_KERNEL(X) \
    X(count_plays) X(list_plays) X(sum_checkers) X(score_plays) X(prune) X(make_children) \
    X(encode) X(multiply_halves) X(take_head) \
    X(give_verdicts) X(narrow) X(pick) \
    X(begin_turn) X(screen_cube) X(end_or_double) X(roll_dice) X(subtract_luck) \
    X(give_labels) X(mean_over_rolls) X(advance) X(make_samples) X(read_examples) X(read_rankings)
// clang-format on
