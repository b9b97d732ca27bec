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
template <typename Number>
struct CubeEquitiesIn {
    Number no_double;
    Number double_take;
    Number double_pass;

    /// The opponent passes a double if taking it is no better.
    [[nodiscard]] bool is_passed() const { return double_pass <= double_take; }
    /// The equity of doubling, given the opponent's best answer.
    [[nodiscard]] Number doubled() const { return std::min(double_take, double_pass); }
    [[nodiscard]] Number best() const { return std::max(no_double, doubled()); }
};

/// A search works in floats. The results of rollouts, and those that are read from files, are doubles.
using CubeEquities = CubeEquitiesIn<float>;

inline bool may_double(const Position& position, const Stakes& stakes, CubeState cube) {
    return stakes.may_double(cube) && !position.is_over();
}

/// From the equities of rolling with the cube as it is and `doubled`. The taker beavers where that is allowed and
/// better.
template <typename Number>
CubeEquitiesIn<Number> cube_equities(Number no_double, Number doubled, const Stakes& stakes, CubeState cube) {
    const bool is_beavered = stakes.is_beavered(static_cast<float>(doubled), cube.level);
    return {no_double, is_beavered ? Stakes::kBeaverFactor * doubled : doubled, stakes.single_win(cube)};
}

/// The same from `no_double(cube)`. All three are equal where the mover may not double.
template <typename EquityAt>
auto cube_equities(const Position& position, const Stakes& stakes, CubeState cube, EquityAt no_double) {
    using Number = decltype(no_double(cube));
    const Number kept = no_double(cube);
    if (!may_double(position, stakes, cube)) return CubeEquitiesIn<Number>{kept, kept, kept};
    return cube_equities(kept, no_double(cube.doubled()), stakes, cube);
}

/// The equity of the player on roll if the cube never turns again.
inline float dead_cube_equity(const Probabilities& p, const Stakes& stakes, CubeState cube) {
    const auto& win = stakes[cube.level].win[cube.player];
    const auto& lose = stakes[cube.level].win[1 - cube.player];
    return (p.win * win[0] + p.win_gammon * (win[1] - win[0]) + p.win_backgammon * (win[2] - win[1])) -
           ((1 - p.win) * lose[0] + p.lose_gammon * (lose[1] - lose[0]) + p.lose_backgammon * (lose[2] - lose[1]));
}

/// How open the game still is: the variance of its result if the cube never turns again, in units of that cube.
inline float variance_of_result(const Probabilities& p, const Stakes& stakes, CubeState cube) {
    const float mean = dead_cube_equity(p, stakes, cube);
    const auto spread_of = [](const std::array<float, 3>& worth, float centre, float all, float gammons,
                              float backgammons) {
        const auto square = [&](int size) { return (worth[size] - centre) * (worth[size] - centre); };
        return (all - gammons) * square(0) + (gammons - backgammons) * square(1) + backgammons * square(2);
    };
    const auto& worth = stakes[cube.level].win;
    const float variance = spread_of(worth[cube.player], mean, p.win, p.win_gammon, p.win_backgammon) +
                           spread_of(worth[1 - cube.player], -mean, 1 - p.win, p.lose_gammon, p.lose_backgammon);
    return std::max(variance, 0.F) / (stakes.unit(cube) * stakes.unit(cube));
}

}  // namespace nardy
