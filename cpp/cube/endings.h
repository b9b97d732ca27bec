#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "cube/cubeful.h"
#include "eval/endings.h"

namespace nardy {

/// A Game for EndingSolver, with an equity for each state of the cube.
class CubefulRace {
   public:
    /// One more than is needed, to fill whole vectors.
    static constexpr int kMostSize = 2 * Stakes::kMostLevels + 2;

    /// Nobody doubles beyond the first `most_levels` of the stakes.
    explicit CubefulRace(const Stakes& stakes, int most_levels = Stakes::kMostLevels);

    /// Only the first level can have a centred cube.
    static constexpr int index_of(CubeState cube) { return 2 * cube.level + static_cast<int>(cube.owner); }

    [[nodiscard]] int size() const { return size_; }

    void won(int player, std::span<float> out) const {
        for (int index = 0; index < size_; ++index) out[index] = steps_[player][index].single_win;
    }

    /// A double that should be beavered is never the best action, so beavers change nothing here.
    void hand_over(int player, std::span<const float> no_double, std::span<float> out) const {
        for (int index = 0; index < size_; ++index) {
            const CubeStep& state = steps_[player][index];
            out[state.flipped] = -CubeEquities{no_double[index], no_double[state.doubled], state.single_win}.best();
        }
    }

   private:
    /// What a solver's inner loop needs to know of one state of the cube.
    struct CubeStep {
        float single_win;
        int flipped;
        /// The state itself if the mover may not double.
        int doubled;
    };

    int size_;
    /// By the player on roll.
    std::array<std::array<CubeStep, kMostSize>, 2> steps_{};
};

}  // namespace nardy
