#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cuda/nodes.h"
#include "rollout/job.h"
#include "search/searcher.h"

namespace nardy::cuda {

/// The CPU's part in a rollout on a GPU: it gives out the starts and the dice, solves small races, and keeps the sums.
/// It is for one thread at a time.
class Dealer {
   public:
    Dealer(Model model, RolloutJob job);
    Dealer(const Dealer&) = delete;
    Dealer& operator=(const Dealer&) = delete;

    [[nodiscard]] const Table& table() const { return table_; }
    /// Of each candidate, at the table with this number.
    [[nodiscard]] std::vector<Node> starts(std::uint16_t table) const;
    /// The dice of the trials from `first` on.
    void deal(std::uint64_t first, std::span<TrialDice> dice) const;
    /// What each trial scores by ending at its node.
    [[nodiscard]] std::vector<Total> solve(std::span<const Node> nodes);
    /// `totals` has a row for each trial from `first` on, with one for each of the `active` candidates.
    [[nodiscard]] RolloutSums tally(std::uint64_t first, std::span<const int> active, std::span<const Total> totals,
                                    int threads) const;

   private:
    Model model_;
    RolloutJob job_;
    Table table_;
    StopFlag never_;
    Searcher searcher_;
};

}  // namespace nardy::cuda
