#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "rollout/tally.h"
#include "rollout/turns.h"

namespace nardy {

constexpr int kMostCandidates = 32;

/// All that is kept of a rollout's trials. Its size depends only on the number of candidates.
class RolloutSums {
   public:
    /// Throws Error unless there are 1..kMostCandidates.
    explicit RolloutSums(int candidates);
    /// Reads what `bytes` gave. Throws Error if the length is wrong.
    RolloutSums(int candidates, std::span<const std::byte> stored);

    [[nodiscard]] int candidates() const { return candidates_; }
    [[nodiscard]] std::span<const std::byte> bytes() const { return std::as_bytes(std::span(tallies_)); }

    /// Adds one trial. `totals[i]` belongs to candidate `active[i]`, and `active` ascends.
    void add(const TrialDice& dice, std::span<const int> active, std::span<const Total> totals);
    void merge(const RolloutSums& other);
    /// Makes these the sums of the same trials with only the `active` candidates.
    void keep_only(std::span<const int> active);

    [[nodiscard]] const Tally& quantity(int candidate, int index) const;
    /// The equity of `later` less that of `earlier`, over the trials that both played.
    [[nodiscard]] const Tally& difference(int later, int earlier) const;

   private:
    [[nodiscard]] int pair_index(int later, int earlier) const {
        return candidates_ * kQuantities + later * (later - 1) / 2 + earlier;
    }

    int candidates_;
    std::vector<Tally> tallies_;
};

}  // namespace nardy
