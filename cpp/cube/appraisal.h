#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "cube/formula.h"
#include "network/cube_weights.h"

namespace nardy {

/// Turns the assessment of one position into its chances and equities at the stakes, with no search. Each value of the
/// cube is worked out when it is first asked for. It keeps references to its arguments.
class Appraisal {
   public:
    /// `player` is on roll.
    Appraisal(const Position& position, const Assessment& assessment, const Stakes& stakes, int player,
              CubeNetwork network)
        : position_(position), assessment_(assessment), stakes_(stakes), player_(player), network_(network) {}

    [[nodiscard]] const Position& position() const { return position_; }

    /// The chances if the game is played to the end for the stakes of this level.
    Probabilities chances(int level);
    /// The mover's equity if the mover does not double this turn.
    float no_double(CubeState cube);
    CubeEquities equities(CubeState cube) {
        return cube_equities(position_, stakes_, cube, [&](CubeState state) { return no_double(state); });
    }
    /// The best of those equities. It spares the cube network the doubled cube where that can change nothing.
    float best(CubeState cube);

   private:
    [[nodiscard]] bool is_learnt(int level) const;
    const CubeFormula& formula();
    const CheckerSums& checker_sums();
    const Prospects& at(int level);
    [[nodiscard]] float for_money(const MoneyEquities& money, CubeState cube) const;
    Prospects estimated(int level, float dead_if_doubled);

    const Position& position_;
    const Assessment& assessment_;
    const Stakes& stakes_;
    int player_;
    CubeNetwork network_;
    std::optional<CubeFormula> formula_;
    std::optional<CheckerSums> checker_sums_;
    std::array<std::optional<Prospects>, Stakes::kMostLevels> by_level_;
};

}  // namespace nardy
