#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cuda/nodes.h"
#include "rollout/trial_set.h"
#include "search/searcher.h"

namespace nardy::cuda {

/// The CPU's part in a rollout on a GPU: it gives out the starts and the dice, solves small races, and keeps the sums.
/// It is for one thread at a time.
class Dealer {
   public:
    Dealer(Model model, TrialSet trials);
    Dealer(const Dealer&) = delete;
    Dealer& operator=(const Dealer&) = delete;

    [[nodiscard]] const Rulebook& rulebook() const { return trials_.rulebook; }
    /// The first node of each candidate, if the rulebook has this `place` among those of a wave.
    [[nodiscard]] std::vector<Node> starts(std::uint16_t place) const;
    /// The dice of the trials from `first` on.
    void deal(std::uint64_t first, std::span<TrialDice> dice) const;
    /// What each trial scores by ending at its node.
    [[nodiscard]] std::vector<Total> solve(std::span<const Node> nodes);
    /// `totals` has a row for each trial from `first` on, with one for each of the `active` candidates.
    [[nodiscard]] RolloutSums tally(std::uint64_t first, std::span<const int> active, std::span<const Total> totals,
                                    int threads) const;

   private:
    Model model_;
    TrialSet trials_;
    StopFlag never_;
    Searcher searcher_;
};

}  // namespace nardy::cuda
