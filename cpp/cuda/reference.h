#pragma once

#include <cstdint>
#include <vector>

#include "cuda/nodes.h"
#include "eval/evaluator.h"
#include "rollout/trial_set.h"

namespace nardy::cuda {

/// What the CPU makes of the start of one rollout, for a device to be checked against. No kernel has a part in it.
struct Reference {
    /// For each of kRolls, how many legal plays it has, and then all those plays. A blocked roll has the empty play.
    std::vector<std::int32_t> play_counts;
    std::vector<Play> plays;
    /// For each trial, the index of each turn's roll.
    std::vector<std::uint8_t> rolls;
    /// For each of kRolls, the result of the best play.
    std::vector<Node> results;
    /// What the scout makes of each result, and then what the judge does. The chances are the network's own, and a
    /// verdict has any correction for the stakes.
    std::vector<Probabilities> chances;
    std::vector<Verdict> verdicts;
    std::vector<Total> totals;

    /// It has the first `trials` trials of the first candidate, and their dice for `turns` turns.
    static Reference of(const Model& model, const TrialSet& rollout, int trials, int turns);
};

}  // namespace nardy::cuda
