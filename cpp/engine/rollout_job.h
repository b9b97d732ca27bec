#pragma once

#include <span>
#include <vector>

#include "engine/situation.h"
#include "engine/valuer.h"
#include "rollout/trial_set.h"

namespace nardy {

/// This many trials have every pair of first and second throws once.
constexpr std::uint64_t kDefaultTrials = 1296;

/// Throws Error unless one rollout can compare this many plays.
void check_count_of_plays(std::size_t count);

/// One of the three rollout questions. It says where the trials of each candidate begin, and turns their sums into
/// finished results. It needs no network, so stored sums can be read without one. It keeps a reference to the table.
class RolloutJob {
   public:
    /// The one candidate is the position before the roll.
    static RolloutJob of_position(const Situation& situation, const MatchEquities& table,
                                  const RolloutSettings& settings);
    /// Each candidate is the result of a play, with the opponent on roll.
    static RolloutJob of_plays(const Situation& situation, const std::vector<Position>& results,
                               const MatchEquities& table, const RolloutSettings& settings);
    /// The candidates are no double and double/take. Throws IllegalAction if the mover may not double.
    static RolloutJob of_cube(const Situation& situation, const MatchEquities& table, const RolloutSettings& settings);

    [[nodiscard]] const TrialSet& trials() const { return trials_; }
    [[nodiscard]] int candidates() const { return static_cast<int>(trials_.starts.size()); }

    [[nodiscard]] RolloutResult result(const RolloutSums& sums, int candidate) const;
    /// Of one's equity less the other's, over the trials that both played.
    [[nodiscard]] Estimate difference(const RolloutSums& sums, int candidate, int rival) const;
    /// The best of those `active` candidates that have the most trials.
    [[nodiscard]] int leader(const RolloutSums& sums, const std::vector<int>& active) const;

    /// One for each candidate, in their order, and each compared with the leader of the `active` ones.
    [[nodiscard]] std::vector<PlayRollout> play_results(const RolloutSums& sums, const std::vector<int>& active) const;
    [[nodiscard]] CubeRollout cube_result(const RolloutSums& sums) const;

   private:
    /// It has no candidates yet.
    RolloutJob(const Situation& situation, const MatchEquities& table, const RolloutSettings& settings);

    [[nodiscard]] RolloutResult with_equity(RolloutResult result, Estimate equity) const;

    Valuer valuer_;
    TrialSet trials_;
};

}  // namespace nardy
