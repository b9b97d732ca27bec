#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "rollout/sums.h"
#include "rollout/trial.h"

namespace nardy {

/// Plays ranges of trials for candidates that share their dice.
class Rollout {
   public:
    /// Throws Error for settings or starts that are out of range.
    Rollout(Model model, Rules rules, Stakes stakes, std::vector<Start> starts, RolloutSettings settings, int threads);

    /// The sums of trials first..first+count-1 for the `active` candidates, which must ascend.
    /// `watch` is called every 20 ms; if it throws, so does this, and the rollout is finished for good.
    RolloutSums run(std::uint64_t first, std::uint64_t count, std::span<const int> active,
                    const std::function<void()>& watch);

   private:
    Model model_;
    Rules rules_;
    Stakes stakes_;
    std::vector<Start> starts_;
    RolloutSettings settings_;
    StopFlag stop_;
    std::mutex running_;
    /// Kept between ranges, for their caches.
    std::vector<std::unique_ptr<TrialPlayer>> players_;
};

}  // namespace nardy
