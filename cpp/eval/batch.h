#pragma once

#include <span>

#include "base/workers.h"
#include "eval/evaluator.h"

namespace nardy {

/// Evaluates boards in the public layout, end to end, under the standard rules. `Number` is an 8- to 64-bit integer.
/// Throws Error for a board that cannot exist. During a long batch `watch` is called every 20 ms, and may throw.
template <typename Number>
void evaluate_boards(const Model& model, const Number* boards, std::span<Probabilities> results, int threads,
                     const Watch& watch);

}  // namespace nardy
