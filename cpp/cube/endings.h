#pragma once

#include <span>

#include "cube/stakes.h"
#include "eval/endings.h"

namespace nardy {

/// A Game for EndingSolver, with an equity for each state of the cube. It keeps a reference to the stakes.
class CubefulRace {
   public:
    /// One more than is needed, to fill whole vectors.
    static constexpr int kMostSize = 2 * Stakes::kMostLevels + 2;

    explicit CubefulRace(const Stakes& stakes) : stakes_(stakes) {}

    /// Only the first level can have a centred cube.
    static constexpr int index_of(CubeState cube) { return 2 * cube.level + static_cast<int>(cube.owner); }

    [[nodiscard]] int size() const { return 2 * stakes_.size() + 1; }
    void won(int player, std::span<float> out) const;
    void hand_over(int player, std::span<const float> no_double, std::span<float> out) const;

   private:
    const Stakes& stakes_;
};

}  // namespace nardy
