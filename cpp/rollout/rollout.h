#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "rollout/trial.h"
#include "rollout/trial_set.h"

namespace nardy {

/// Plays ranges of trials for candidates that share their dice.
class Rollout {
   public:
    /// Throws as `trials.check` does.
    Rollout(Model model, TrialSet trials, int threads);

    /// The sums of trials first..first+count-1 for the `active` candidates, which must ascend.
    /// `watch` is called every 20 ms; if it throws, so does this, and the rollout is finished for good.
    RolloutSums run(std::uint64_t first, std::uint64_t count, std::span<const int> active, const Watch& watch);

   private:
    Model model_;
    TrialSet trials_;
    StopFlag stop_;
    std::mutex running_;
    /// Kept between ranges, for their caches.
    std::vector<std::unique_ptr<TrialPlayer>> players_;
};

}  // namespace nardy
