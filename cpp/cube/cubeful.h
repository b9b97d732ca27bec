#pragma once

#include <algorithm>
#include <array>

#include "board/position.h"
#include "cube/stakes.h"
#include "eval/assessment.h"

namespace nardy {

inline constexpr std::array kOwners{Owner::Centre, Owner::Mover, Owner::Opponent};

/// An equity for each place of the cube.
struct ByOwner {
    std::array<float, 3> equities;

    float& operator[](Owner owner) { return equities[static_cast<int>(owner)]; }
    float operator[](Owner owner) const { return equities[static_cast<int>(owner)]; }
};

/// What the player on roll can expect at one value of the cube, without doubling this turn.
struct Prospects {
    /// The chances if the game is played to the end for these stakes.
    Probabilities chances;
    ByOwner no_double;
};

/// The three ways in which a turn of the cube can go, for the player on roll.
struct CubeEquities {
    float no_double;
    float double_take;
    float double_pass;

    [[nodiscard]] float doubled() const { return std::min(double_take, double_pass); }
    [[nodiscard]] float best() const { return std::max(no_double, doubled()); }
};

/// From the equities of rolling with the cube as it is and `doubled`. The taker beavers where that is allowed and
/// better.
inline CubeEquities cube_equities(float no_double, float doubled, const Stakes& stakes, CubeState cube) {
    const float taken = stakes.is_beavered(doubled, cube.level) ? Stakes::kBeaverFactor * doubled : doubled;
    return {no_double, taken, stakes.single_win(cube)};
}

/// The same from `no_double(cube)`. All three are equal where the mover may not double.
template <typename NoDouble>
CubeEquities cube_equities(const Position& position, const Stakes& stakes, CubeState cube, NoDouble no_double) {
    const float kept = no_double(cube);
    if (!stakes.may_double(cube) || position.is_over()) return {kept, kept, kept};
    return cube_equities(kept, no_double(cube.doubled()), stakes, cube);
}

/// The equity of the player on roll if the cube never turns again.
inline float dead_cube_equity(const Probabilities& p, const Stakes& stakes, CubeState cube) {
    const auto& win = stakes[cube.level].win[cube.player];
    const auto& lose = stakes[cube.level].win[1 - cube.player];
    return (p.win * win[0] + p.win_gammon * (win[1] - win[0]) + p.win_backgammon * (win[2] - win[1])) -
           ((1 - p.win) * lose[0] + p.lose_gammon * (lose[1] - lose[0]) + p.lose_backgammon * (lose[2] - lose[1]));
}

}  // namespace nardy
