#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "rollout/tally.h"

namespace nardy {

/// The equity, then the five probabilities.
constexpr int kQuantities = 6;
constexpr int kMostCandidates = 32;

/// One trial of one candidate, in Tally::fixed units, for player 0.
using Outcome = std::array<std::int64_t, kQuantities>;

/// All that is kept of a rollout's trials. Its size depends only on the number of candidates.
class RolloutSums {
   public:
    /// Throws Error unless there are 1..kMostCandidates.
    explicit RolloutSums(int candidates);
    /// Reads what `bytes` gave. Throws Error if the length is wrong.
    RolloutSums(int candidates, std::span<const std::byte> stored);

    [[nodiscard]] int candidates() const { return candidates_; }
    [[nodiscard]] std::span<const std::byte> bytes() const { return std::as_bytes(std::span(tallies_)); }

    /// Adds one trial. `outcomes[i]` belongs to candidate `active[i]`, and `active` ascends.
    void add(int stratum, std::span<const int> active, std::span<const Outcome> outcomes);
    void merge(const RolloutSums& other);

    [[nodiscard]] const Tally& quantity(int candidate, int index) const;
    /// Of each quantity. Variance reduction can leave mean chances just outside what is possible; these are repaired.
    [[nodiscard]] std::array<Estimate, kQuantities> estimates(int candidate, int first_throws) const;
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
