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

namespace nardy::cuda {

#define NARDY_PLUS_LAYOUT(name) +Call<&(name)>::kLayout  // NOLINT(bugprone-macro-parentheses): it is a term of a sum
/// Structs go from the CPU to a GPU as bytes, so the two compilers must agree on this.
constexpr std::size_t kLayout = NARDY_EACH_KERNEL(NARDY_PLUS_LAYOUT);

}  // namespace nardy::cuda
