#include "cube/cubeful.h"

#include "eval/bearoff.h"

namespace nardy {
namespace {

/// How near to perfectly timed doubles the game allows. The figures are GNU Backgammon's.
float cube_efficiency(const Position& position) {
    if (!position.is_race()) return 0.68F;
    if (is_bearoff(position)) return 0.6F;
    return std::clamp(0.55F + 0.00125F * static_cast<float>(position.mover.pips()), 0.6F, 0.7F);
}

struct Corner {
    float chance;
    float equity;
};

float interpolate(Corner left, Corner right, float chance) {
    if (right.chance <= left.chance) return left.equity;
    return left.equity + (right.equity - left.equity) * (chance - left.chance) / (right.chance - left.chance);
}

}  // namespace

CubeModel::CubeModel(const Position& position, const Probabilities& chances, const Stakes& stakes)
    : position_(position), chances_(chances), stakes_(stakes), efficiency_(cube_efficiency(position)) {
    constexpr float kLeastChance = 1e-6F;
    const float per_win = 1 / std::max(chances.win, kLeastChance);
    const float per_loss = 1 / std::max(1 - chances.win, kLeastChance);
    gammon_share_ = {chances.win_gammon * per_win, chances.lose_gammon * per_loss};
    backgammon_share_ = {chances.win_backgammon * per_win, chances.lose_backgammon * per_loss};
}

float CubeModel::mean_win(int side, int player, int level) const {
    const auto& win = stakes_[level].win[player];
    return win[0] + gammon_share_[side] * (win[1] - win[0]) + backgammon_share_[side] * (win[2] - win[1]);
}

/// The side's chance of winning at which its double is as well passed as taken, the taker's cube being fully live.
float CubeModel::cash_point(int side, int player, int level) const {
    const int next = level + 1;
    const float win = mean_win(side, player, next);
    const float loss = mean_win(1 - side, 1 - player, next);
    const float cash = stakes_[level].win[player][0];
    if (stakes_.is_unlimited(level)) return (loss + 2 * cash) / (win + loss + cash);

    Corner worst{0, -loss};
    if (stakes_[next].may_double[1 - player]) {
        worst = {1 - cash_point(1 - side, 1 - player, next), -stakes_[next].win[1 - player][0]};
    }
    if (win <= worst.equity) return 1;
    return std::clamp(worst.chance + (1 - worst.chance) * (cash - worst.equity) / (win - worst.equity), 0.F, 1.F);
}

float CubeModel::live_cube_equity(CubeState cube) const {
    const CubeState other = cube.flipped();
    const Corner lost{0, -mean_win(1, other.player, cube.level)};
    const Corner won{1, mean_win(0, cube.player, cube.level)};
    Corner take = lost;
    Corner cash = won;
    if (stakes_.may_double(other)) take = {1 - cash_point(1, other.player, cube.level), -stakes_.single_win(other)};
    if (stakes_.may_double(cube)) cash = {cash_point(0, cube.player, cube.level), stakes_.single_win(cube)};

    if (chances_.win < take.chance) return interpolate(lost, take, chances_.win);
    if (chances_.win > cash.chance) return interpolate(cash, won, chances_.win);
    return interpolate(take, cash, chances_.win);
}

float CubeModel::no_double(CubeState cube) const {
    const float dead = dead_cube_equity(chances_, stakes_, cube);
    if (stakes_.is_dead(cube) || position_.is_over()) return dead;
    if (is_exact_bearoff(position_) && stakes_.is_unlimited(cube.level)) {
        return exact_cubeful_equities(position_)[static_cast<int>(cube.owner)] * stakes_.single_win(cube);
    }
    const float blend = dead + efficiency_ * (live_cube_equity(cube) - dead);

    // When a double cannot raise the mover's win, the opponent makes it at once, however inefficient the cube.
    const CubeState other = cube.flipped();
    const CubeState redoubled = other.doubled().flipped();
    if (stakes_.may_double(other) && stakes_.single_win(redoubled) == stakes_.single_win(cube)) {
        return std::min(blend, std::max(no_double(redoubled), -stakes_.single_win(other)));
    }
    return blend;
}

CubeEquities CubeModel::equities(CubeState cube) const {
    return {no_double(cube), with_beaver(no_double(cube.doubled()), stakes_, cube.level), stakes_.single_win(cube)};
}

float CubeModel::equity(CubeState cube) const {
    return stakes_.may_double(cube) && !position_.is_over() ? equities(cube).best() : no_double(cube);
}

}  // namespace nardy
