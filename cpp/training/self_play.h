#pragma once

#include <cstdint>
#include <vector>

#include "eval/evaluator.h"
#include "training/samples.h"

namespace nardy {

struct SelfPlaySettings {
    bool all_rolls;     ///< label with the mean over 21 rolls, not just the roll that came
    float trace_decay;  ///< the lambda of TD(lambda)
};

struct Samples {
    std::vector<ValueSample> values;
    std::vector<RankingSample> rankings;
};

/// Plays whole games until there are at least `count` value samples.
Samples self_play(const Model& model, const SelfPlaySettings& settings, std::uint64_t seed, std::size_t count);

}  // namespace nardy
