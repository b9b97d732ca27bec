#pragma once

#include <memory>
#include <span>
#include <vector>

#include "rollout/trial.h"

namespace nardy {

/// The truncated trials of one decision. Its candidates share their dice, and each takes more trials as it needs them.
/// Values are for the player who decides. It keeps references to the searcher's model and stop flag.
class ShortTrials {
   public:
    /// `origin` is the decision itself, and trials end after `turns`.
    ShortTrials(const Searcher& searcher, const Start& origin, std::vector<Start> starts, int turns, int threads);

    [[nodiscard]] int trials(int candidate) const { return static_cast<int>(scores_[candidate].size()); }
    /// Brings each of the candidates up to this many trials.
    void play(std::span<const int> candidates, int count);

    /// The mean of a candidate's first `count` trials.
    [[nodiscard]] Quantities mean(int candidate, int count) const;
    [[nodiscard]] Estimate equity(int candidate) const;
    /// Of one's equity less the other's, over the trials that both have played.
    [[nodiscard]] Estimate difference(int candidate, int rival) const;

   private:
    const Model& model_;
    const StopFlag& stop_;
    Rulebook rulebook_;
    std::vector<Start> starts_;
    /// Each thread has one, which is kept for its caches.
    std::vector<std::unique_ptr<TrialPlayer>> players_;
    /// By candidate, and then by trial. They are summed in that order, so threads change nothing.
    std::vector<std::vector<Quantities>> scores_;
};

}  // namespace nardy
