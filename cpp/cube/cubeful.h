#pragma once

#include <algorithm>
#include <array>

#include "board/position.h"
#include "cube/stakes.h"
#include "eval/probabilities.h"

namespace nardy {

/// The three ways in which a turn of the cube can go, for the player on roll.
struct CubeEquities {
    float no_double;
    float double_take;
    float double_pass;

    [[nodiscard]] float doubled() const { return std::min(double_take, double_pass); }
    [[nodiscard]] float best() const { return std::max(no_double, doubled()); }
};

/// The worth of a double that is taken, or beavered where that is allowed and better for the taker.
inline float with_beaver(float double_take, const Stakes& stakes, int level) {
    return double_take < 0 && stakes.may_beaver(level) ? 2 * double_take : double_take;
}

/// The equity of the player on roll if the cube never turns again.
inline float dead_cube_equity(const Probabilities& p, const Stakes& stakes, CubeState cube) {
    const auto& win = stakes[cube.level].win[cube.player];
    const auto& lose = stakes[cube.level].win[1 - cube.player];
    return (p.win * win[0] + p.win_gammon * (win[1] - win[0]) + p.win_backgammon * (win[2] - win[1])) -
           ((1 - p.win) * lose[0] + p.lose_gammon * (lose[1] - lose[0]) + p.lose_backgammon * (lose[2] - lose[1]));
}

/// Cubeful equities from cubeless chances, by Janowski's blend of a dead cube and a perfectly efficient one, or from
/// the exact database where it applies. It keeps references to its arguments.
class CubeModel {
   public:
    CubeModel(const Position& position, const Probabilities& chances, const Stakes& stakes);

    /// The mover's equity if the mover does not double this turn.
    [[nodiscard]] float no_double(CubeState cube) const;
    /// The mover's equity after the best action with the cube.
    [[nodiscard]] float equity(CubeState cube) const;
    /// The mover must be allowed to double.
    [[nodiscard]] CubeEquities equities(CubeState cube) const;

   private:
    // `side` is 0 for the mover and 1 for the opponent; `player` is that side's place in the stakes.
    [[nodiscard]] float mean_win(int side, int player, int level) const;
    [[nodiscard]] float cash_point(int side, int player, int level) const;
    [[nodiscard]] float live_cube_equity(CubeState cube) const;

    const Position& position_;
    const Probabilities& chances_;
    const Stakes& stakes_;
    std::array<float, 2> gammon_share_{};
    std::array<float, 2> backgammon_share_{};
    float efficiency_;
};

/// The mover's equity after the best action with the cube, skipping the model when the cube is dead.
inline float static_equity(const Position& position, const Probabilities& chances, const Stakes& stakes,
                           CubeState cube) {
    return stakes.is_dead(cube) ? dead_cube_equity(chances, stakes, cube)
                                : CubeModel(position, chances, stakes).equity(cube);
}

}  // namespace nardy
