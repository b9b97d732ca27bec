#pragma once

#include <array>
#include <cstdint>

#include "base/statistics.h"
#include "board/dice.h"

namespace nardy {

/// Trials are grouped by their first two rolls.
constexpr int kStrata = kDistinctRolls * kDistinctRolls;

constexpr int stratum_of(Roll first, Roll second) { return first.index() * kDistinctRolls + second.index(); }

/// With values bounded by Tally::fixed, sums over this many trials cannot overflow.
constexpr std::uint64_t kMostTrials = 1'000'000'000;

/// Sums of one quantity over trials. They are integers, so the order of adding and merging changes nothing.
/// Checkpoints store this layout.
class Tally {
   public:
    /// A trial's value in fixed point, held to about +-4,096.
    static std::int64_t fixed(double value);

    void add(int stratum, std::int64_t value);
    void merge(const Tally& other);

    [[nodiscard]] std::uint64_t count() const;
    /// For trials 0..count-1 of a DiceStream. The error is infinite with fewer than two trials.
    /// It allows for rare outcomes that have not come, and that would move a trial's value by `swing`.
    [[nodiscard]] Estimate estimate(int first_throws, double swing) const;

   private:
    void add_to_squares(std::uint64_t low, std::uint64_t high);

    std::array<std::uint64_t, kStrata> counts_{};
    std::array<std::uint64_t, kStrata> sums_{};  ///< two's complement
    std::uint64_t squares_low_ = 0;
    std::uint64_t squares_high_ = 0;
};

}  // namespace nardy
