#include "engine/valuer.h"

namespace nardy {

Valuer::Valuer(const Conditions& conditions, const MatchEquities& table)
    : conditions_(conditions), cubeful_(conditions, table, true) {
    const Scoring cubeless(conditions, table, false);
    for (int player = 0; player < 2; ++player) {
        cubeless_[player] = {cubeless.worth(player, 1, 0), cubeless.worth(player, 2, 0), cubeless.worth(player, 3, 0)};
    }
}

Evaluation Valuer::evaluation(const Chances& chances, double equity, int depth) const {
    const double won = cubeless_[0].expected(chances.win, chances.win_gammon, chances.win_backgammon);
    const double lost = cubeless_[1].expected(1 - chances.win, chances.lose_gammon, chances.lose_backgammon);
    return {chances, equity, won - lost, match_winning_chance(equity), depth};
}

CubeDecision Valuer::cube_decision(const Chances& chances, const CubeEquitiesIn<double>& equities, CubeAction action,
                                   int depth) const {
    return {evaluation(chances, equities.best(), depth), equities, action};
}

CubeDecision Valuer::cube_decision(const Position& position, const Chances& chances, double no_double,
                                   double plain_take, int depth) const {
    const Stakes stakes = cubeful_.stakes();
    const auto equity_at = [&](CubeState cube) { return cube.level == 0 ? no_double : plain_take; };
    const CubeEquitiesIn<double> equities = cube_equities(position, stakes, stakes.start(), equity_at);
    return cube_decision(chances, equities, cube_action(position, no_double, equities.double_take), depth);
}

CubeAction Valuer::cube_action(const Position& position, double no_double, double double_take) const {
    const Stakes stakes = cubeful_.stakes();
    // A file keeps a search's floats only to some digits, so ties are judged in floats, as the search judged them.
    const CubeEquities rounded{static_cast<float>(no_double), static_cast<float>(double_take),
                               stakes.single_win(stakes.start())};
    return CubeAction::of(position, rounded, stakes, stakes.start());
}

double Valuer::stake() const {
    const auto& match = cubeful_.match();
    return match ? match->winning_chance(1) - match->winning_chance(0) : conditions_.cube;
}

std::optional<double> Valuer::match_winning_chance(double equity) const {
    const auto& match = cubeful_.match();
    if (!match) return std::nullopt;
    return match->winning_chance(equity);
}

ScoreValues Valuer::score_values() const {
    return {.dead_take_points = {take_point(0, 0, false), take_point(1, 0, false)},
            .live_take_points = {take_point(0, 0, true), take_point(1, 0, true)},
            .gammon_values = {value_of_size(0, 2, 0), value_of_size(1, 2, 0)},
            .backgammon_values = {value_of_size(0, 3, 0), value_of_size(1, 3, 0)},
            .doubled_gammon_values = {value_of_size(0, 2, 1), value_of_size(1, 2, 1)}};
}

/// The least chance of winning at which `taker` can take a double from `level`, with no gammons. With a live cube, the
/// taker need only reach the point at which a redouble would be passed.
std::optional<double> Valuer::take_point(int taker, int level, bool is_live) const {
    const int doubler = 1 - taker;
    const Owner owner_now = doubler == 0 ? conditions_.owner : conditions_.flipped().owner;
    if (conditions_.why_no_double({doubler, level, level == 0 ? owner_now : Owner::Mover})) return std::nullopt;

    const double won = cubeful_.worth(taker, 1, level + 1);
    const double lost = -cubeful_.worth(doubler, 1, level + 1);
    const double passed = -cubeful_.worth(doubler, 1, level);
    const double doublers_take_point = is_live ? take_point(doubler, level + 1, true).value_or(0) : 0;
    return (passed - lost) / (won - lost) * (1 - doublers_take_point);
}

/// What a win of `size` by `player` adds to the next smaller one, over what a single win adds to a single loss.
double Valuer::value_of_size(int player, int size, int level) const {
    const double swing = cubeful_.worth(0, 1, level) + cubeful_.worth(1, 1, level);
    return (cubeful_.worth(player, size, level) - cubeful_.worth(player, size - 1, level)) / swing;
}

}  // namespace nardy
