#include "cube/formula.h"

#include <algorithm>
#include <cmath>

#include "cube/bounds.h"
#include "eval/bearoff.h"

namespace nardy {
namespace {

/// How near to perfectly timed doubles the game allows. The figures are GNU Backgammon's.
float cube_efficiency(const Position& position) {
    if (!position.is_race()) return 0.68F;
    if (is_bearoff(position)) return 0.6F;
    return std::clamp(0.55F + 0.00125F * static_cast<float>(position.mover.pips()), 0.6F, 0.7F);
}

/// A live cube's equity is a straight line between such corners.
struct Corner {
    float chance;
    float equity;
};

float interpolate(Corner left, Corner right, float chance) {
    if (right.chance <= left.chance) return left.equity;
    return left.equity + (right.equity - left.equity) * (chance - left.chance) / (right.chance - left.chance);
}

}  // namespace

LiveCube::LiveCube(const Probabilities& chances, const Stakes& stakes, int player)
    : stakes_(stakes), player_(player), win_(chances.win) {
    constexpr float kLeastChance = 1e-6F;
    const float per_win = 1 / std::max(chances.win, kLeastChance);
    const float per_loss = 1 / std::max(1 - chances.win, kLeastChance);
    gammon_share_[player] = chances.win_gammon * per_win;
    gammon_share_[1 - player] = chances.lose_gammon * per_loss;
    backgammon_share_[player] = chances.win_backgammon * per_win;
    backgammon_share_[1 - player] = chances.lose_backgammon * per_loss;

    // A cash point depends on the other player's redouble, so they are found from the highest cube down.
    for (int level = stakes.size() - 1; level >= 0 && !stakes.is_unlimited(level); --level) {
        cash_points_[level] = {cash_point_below_a_limit(0, level), cash_point_below_a_limit(1, level)};
    }
}

float LiveCube::mean_win(int player, int level) const {
    const auto& win = stakes_[level].win[player];
    return win[0] + gammon_share_[player] * (win[1] - win[0]) + backgammon_share_[player] * (win[2] - win[1]);
}

float LiveCube::cash_point_below_a_limit(int player, int level) const {
    if (!stakes_[level].may_double[player]) return 1;
    const int taker = 1 - player;
    const Level& next = stakes_[level + 1];
    const Corner worst = next.may_double[taker] ? Corner{1 - cash_points_[level + 1][taker], -next.win[taker][0]}
                                                : Corner{0, -mean_win(taker, level + 1)};
    const float win = mean_win(player, level + 1);
    if (win <= worst.equity) return 1;
    const float cash = stakes_[level].win[player][0];
    return std::clamp(worst.chance + (1 - worst.chance) * (cash - worst.equity) / (win - worst.equity), 0.F, 1.F);
}

float LiveCube::cash_point(int player, int level) const {
    if (!stakes_.is_unlimited(level)) return cash_points_[level][player];
    const float win = mean_win(player, level + 1);
    const float loss = mean_win(1 - player, level + 1);
    const float cash = stakes_[level].win[player][0];
    return (loss + 2 * cash) / (win + loss + cash);
}

ByOwner LiveCube::gains(int level) const {
    const int other = 1 - player_;
    const Level& stake = stakes_[level];
    const Corner lost{0, -mean_win(other, level)};
    const Corner won{1, mean_win(player_, level)};
    const Corner take = stake.may_double[other] ? Corner{1 - cash_point(other, level), -stake.win[other][0]} : lost;
    const Corner cash = stake.may_double[player_] ? Corner{cash_point(player_, level), stake.win[player_][0]} : won;

    const float dead = lost.equity + (won.equity - lost.equity) * win_;
    const auto gain = [&](Corner low, Corner high) {
        if (win_ < low.chance) return interpolate(lost, low, win_) - dead;
        if (win_ > high.chance) return interpolate(high, won, win_) - dead;
        return interpolate(low, high, win_) - dead;
    };
    return {{gain(take, cash), gain(lost, cash), gain(take, won)}};
}

CubeFormula::CubeFormula(const Position& position, const Assessment& assessment, const Stakes& stakes, int player)
    : stakes_(stakes),
      player_(player),
      efficiency_(cube_efficiency(position)),
      live_(assessment.chances, stakes, player) {
    if (!assessment.money) return;
    const ByOwner money = bounded({assessment.money->by_owner}, assessment.chances, kMoneyStakes, 0, 0);
    const float cubeless = assessment.chances.equity();
    live_gains_for_money_ = LiveCube(assessment.chances, kMoneyStakes, 0).gains(0);
    for (const Owner owner : kOwners) {
        missed_for_money_[owner] = money[owner] - cubeless - efficiency_ * live_gains_for_money_[owner];
    }
}

ByOwner CubeFormula::gains(int level) const {
    const ByOwner live = live_.gains(level);
    ByOwner gains{};
    for (const Owner owner : kOwners) gains[owner] = efficiency_ * live[owner];
    if (is_opponents_double_free(level)) return gains;

    // For money the networks know what the cube is worth, so we know how much the formula misses there. The same
    // amount is added here, with a weight for each player:
    //
    //     weight = min(1, what a live cube gains for that player here / what it gains for money)
    //     the mover's cube    += our weight x what is missed with the mover's cube
    //     the opponent's cube += their weight x what is missed with the opponent's cube
    //     a centred cube      += both of those, and the lesser weight x the rest of what is missed with a centred cube
    //
    // So an even score in a long match has nearly the equities of money, and a dead cube gets no correction.
    const auto weight_of = [&](Owner owner) {
        constexpr float kLeastGain = 1e-4F;
        return std::min(1.F, std::abs(live[owner]) / std::max(std::abs(live_gains_for_money_[owner]), kLeastGain));
    };
    const float our_weight = weight_of(Owner::Mover);
    const float their_weight = weight_of(Owner::Opponent);
    const float ours = missed_for_money_[Owner::Mover];
    const float theirs = missed_for_money_[Owner::Opponent];
    const float shared = missed_for_money_[Owner::Centre] - ours - theirs;
    gains[Owner::Mover] += our_weight * ours;
    gains[Owner::Opponent] += their_weight * theirs;
    gains[Owner::Centre] += our_weight * ours + their_weight * theirs + std::min(our_weight, their_weight) * shared;
    return gains;
}

bool CubeFormula::is_opponents_double_free(int level) const {
    return stakes_[level].may_double[1 - player_] && !stakes_[level + 1].may_double[player_] &&
           stakes_[level + 1].win[player_][0] == stakes_[level].win[player_][0];
}

ByOwner CubeFormula::equities(int level, const ByOwner& gains, float dead, float dead_if_doubled) const {
    ByOwner found{};
    for (const Owner owner : kOwners) found[owner] = dead + gains[owner];
    if (is_opponents_double_free(level)) {
        // The opponent makes such a double at once, however inefficient the cube, unless too good.
        const float doubled = std::max(dead_if_doubled, -stakes_[level].win[1 - player_][0]);
        for (const Owner owner : {Owner::Centre, Owner::Opponent}) found[owner] = std::min(found[owner], doubled);
    }
    return found;
}

}  // namespace nardy
