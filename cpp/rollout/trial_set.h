#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "rollout/sums.h"

namespace nardy {

/// All that decides a rollout's trials, but for the network. So it is enough to turn stored sums into results.
struct TrialSet {
    Rulebook rulebook;
    /// Each candidate has one.
    std::vector<Start> starts;

    /// Throws Error for settings or starts that are out of range, and for a start from which no game can end.
    void check() const;
    /// Throws Error unless these trials can be summed, and the `active` candidates exist and ascend.
    void check_range(std::uint64_t first, std::uint64_t count, std::span<const int> active) const;

    /// Of each quantity. Variance reduction can leave mean chances just outside what is possible; these are repaired.
    [[nodiscard]] std::array<Estimate, kQuantities> estimates(const RolloutSums& sums, int candidate) const;
    /// Of one's equity less the other's, over the trials that both played. Until all of those have been paired, it is
    /// the plain difference of the two means, whose error is larger.
    [[nodiscard]] Estimate difference(const RolloutSums& sums, int candidate, int rival) const;
};

}  // namespace nardy
