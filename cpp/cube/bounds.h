#pragma once

#include <algorithm>

#include "cube/cubeful.h"

// What no cubeful equity can exceed, whoever estimated it.
namespace nardy {

/// The least and the most that the mover can expect with the cube at one value.
struct EquityRange {
    float least;
    float most;

    [[nodiscard]] float nearest(float equity) const { return std::max(std::min(equity, most), least); }
};

/// A player who passes every double loses a single game, unless a gammon or a backgammon comes first. So neither
/// player can expect more than a sure win together with the gammons and backgammons that the chances allow.
inline EquityRange range_by_passing(const Probabilities& chances, const Stakes& stakes, CubeState cube) {
    const Probabilities sure_win{1, chances.win_gammon, chances.win_backgammon, 0, 0};
    const Probabilities sure_loss{0, 0, 0, chances.lose_gammon, chances.lose_backgammon};
    return {dead_cube_equity(sure_loss, stakes, cube), dead_cube_equity(sure_win, stakes, cube)};
}

/// Nobody has to double, so the cube can only raise the equity of a player who has it alone.
inline EquityRange possible_equities(const Probabilities& chances, const Stakes& stakes, CubeState cube) {
    const float dead = dead_cube_equity(chances, stakes, cube);
    const EquityRange widest = range_by_passing(chances, stakes, cube);
    return {stakes.may_double(cube.flipped()) ? widest.least : dead, stakes.may_double(cube) ? widest.most : dead};
}

/// The nearest possible equities to an estimate for each owner. A centred cube lies between the other two.
inline ByOwner bounded(ByOwner estimate, const Probabilities& chances, const Stakes& stakes, int player, int level) {
    for (const Owner owner : {Owner::Mover, Owner::Opponent}) {
        estimate[owner] = possible_equities(chances, stakes, {player, level, owner}).nearest(estimate[owner]);
    }
    const auto& may_double = stakes[level].may_double;
    const float least = estimate[may_double[1 - player] ? Owner::Opponent : Owner::Mover];
    const float most = estimate[may_double[player] ? Owner::Mover : Owner::Opponent];
    estimate[Owner::Centre] = EquityRange{least, most}.nearest(estimate[Owner::Centre]);
    return estimate;
}

}  // namespace nardy
