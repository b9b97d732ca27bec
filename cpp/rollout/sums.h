#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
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

    [[nodiscard]] int candidates() const { return static_cast<int>(cut_trials_.size()); }
    /// Checkpoints store this layout: the tallies of each candidate, those of each pair, and the counts of cut trials.
    [[nodiscard]] std::vector<std::byte> bytes() const;

    /// Adds one trial. `totals[i]` belongs to candidate `active[i]`, and `active` ascends.
    void add(const TrialDice& dice, std::span<const int> active, std::span<const Total> totals);
    /// Adds the sums of other trials.
    void merge(const RolloutSums& other);
    /// Adds the sums of a range that begins at trial `first`, but only to the tallies that end there. So a candidate
    /// can play its trials again, to be paired with a new one, and they still count once.
    void extend(const RolloutSums& range, std::uint64_t first);
    /// Makes these the sums of the same trials with only the `active` candidates.
    void keep_only(std::span<const int> active);
    /// The same sums, with more candidates that have no trials yet.
    [[nodiscard]] RolloutSums widened(int candidates) const;

    [[nodiscard]] std::uint64_t trials(int candidate) const { return quantity(candidate, kEquityQuantity).count(); }
    /// How many of them the evaluator scored because they ran out of turns.
    [[nodiscard]] std::uint64_t cut_trials(int candidate) const { return cut_trials_.at(candidate); }
    [[nodiscard]] const Tally& quantity(int candidate, int index) const;
    /// The equity of `later` less that of `earlier`, over the trials that they played together.
    [[nodiscard]] const Tally& difference(int later, int earlier) const;

   private:
    static int pair_index(int later, int earlier) { return later * (later - 1) / 2 + earlier; }
    void check_alike(const RolloutSums& other) const;
    void merge_candidate(const RolloutSums& other, int candidate);

    std::vector<std::array<Tally, kQuantities>> quantities_;
    std::vector<Tally> differences_;
    std::vector<std::uint64_t> cut_trials_;
};

}  // namespace nardy
