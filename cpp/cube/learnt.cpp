#include "cube/learnt.h"

#include <algorithm>
#include <cmath>

namespace nardy {
namespace {

/// An output of 1 shifts a small chance by this share of itself.
constexpr float kChanceScale = 0.25F;
/// An output of 1 shifts the equity of an even game by this share of a single win.
constexpr float kEquityScale = 0.1F;

constexpr int kStakeInputs = 18;

/// The stakes at this level and the next two. Each step from one ending to a better one is measured against the
/// `unit`, and squashed into -2..2 so that the most lopsided score stays near those that were learnt.
void describe_stakes(const Stakes& stakes, int player, int level, float unit, float* inputs) {
    const Level& now = stakes[level];
    const Level& doubled = stakes[std::min(level + 1, stakes.size() - 1)];
    const Level& redoubled = stakes[std::min(level + 2, stakes.size() - 1)];
    std::array<float, 12> steps;
    for (int side = 0; side < 2; ++side) {
        const int who = side == 0 ? player : 1 - player;
        float* step = &steps[6 * side];
        step[0] = now.win[who][1] - now.win[who][0];
        step[1] = now.win[who][2] - now.win[who][1];
        step[2] = doubled.win[who][0] - now.win[who][0];
        step[3] = (doubled.win[who][1] - doubled.win[who][0]) / 2;
        step[4] = (redoubled.win[who][0] - doubled.win[who][0]) / 2;
        step[5] = (redoubled.win[who][1] - redoubled.win[who][0]) / 4;
        float* flags = inputs + steps.size() + 3 * side;
        flags[0] = now.may_double[who] ? 1 : 0;
        flags[1] = doubled.may_double[who] ? 1 : 0;
        flags[2] = redoubled.may_double[who] ? 1 : 0;
    }
    // For money every step is one unit, which gives an input of zero.
    for (std::size_t index = 0; index < steps.size(); ++index) {
        const float step = std::abs(steps[index]);
        inputs[index] = 2 * (step - unit) / (step + unit);
    }
}

/// From 0 where gammons count as they do for money, to 1 where they are far from it.
float unlikeness_to_money(const Stakes& stakes, int level, float per_unit) {
    float distance = 0;
    for (const auto& win : stakes[level].win) {
        distance += std::abs((win[1] - win[0]) * per_unit - 1) + std::abs((win[2] - win[1]) * per_unit - 1) / 4;
    }
    return std::min(distance, 1.F);
}

}  // namespace

CubeQuestion cube_question(const Position& position, const Probabilities& chances, const CubeFormula& formula,
                           const ByOwner& gains, const Stakes& stakes, int player, int level) {
    const CubeState centred{player, level, Owner::Centre};
    const float unit = stakes.unit(centred);
    const float per_unit = 1 / unit;
    const float midpoint = stakes.single_win(centred) - unit;
    const float dead = (dead_cube_equity(chances, stakes, centred) - midpoint) * per_unit;
    const float doubt = 4 * chances.win * (1 - chances.win);
    const ByOwner& missed = formula.missed_for_money();
    const float past_our_cash = chances.win - formula.live().cash_point(player, level);
    const float past_their_cash = 1 - chances.win - formula.live().cash_point(1 - player, level);
    const auto near = [](float distance) { return std::clamp(distance, -1.F, 1.F); };

    // The factors give each input a spread of about 1.
    CubeQuestion question{{4 * chances.win - 2,
                           4 * chances.win_gammon,
                           10 * chances.win_backgammon,
                           4 * chances.lose_gammon,
                           10 * chances.lose_backgammon,
                           2 * doubt,
                           20 * missed[Owner::Centre],
                           20 * missed[Owner::Mover],
                           20 * missed[Owner::Opponent],
                           4 * gains[Owner::Centre] * per_unit,
                           4 * gains[Owner::Mover] * per_unit,
                           4 * gains[Owner::Opponent] * per_unit,
                           dead,
                           near(3 * (dead + gains[Owner::Mover] * per_unit - 1)),
                           near(3 * (dead + gains[Owner::Opponent] * per_unit + 1)),
                           3 * past_our_cash,
                           3 * past_their_cash,
                           near(8 * past_our_cash),
                           near(8 * past_their_cash),
                           position.is_race() ? 1.F : 0.F,
                           static_cast<float>(position.mover.pips()) / 80,
                           static_cast<float>(position.opponent.pips()) / 80},
                          {}};
    describe_stakes(stakes, player, level, unit, &question.inputs[kCubeInputs - kStakeInputs]);

    // Each scale vanishes with what it shifts, so a certain result stays certain and an impossible one impossible.
    const bool is_played_as_for_money = stakes.is_money() || position.is_race();
    const float shift = is_played_as_for_money ? 0 : kChanceScale * unlikeness_to_money(stakes, level, per_unit);
    const auto of_chance = [&](float chance) { return shift * chance * (1 - chance); };
    const float of_equity = kEquityScale * unit * doubt;
    question.scales = {of_chance(chances.win),
                       of_chance(chances.win_gammon),
                       of_chance(chances.win_backgammon),
                       of_chance(chances.lose_gammon),
                       of_chance(chances.lose_backgammon),
                       of_equity,
                       of_equity,
                       of_equity};
    return question;
}

}  // namespace nardy
