#pragma once

#include <algorithm>

#include "eval/assessment.h"
#include "eval/bearoff.h"
#include "network/shape.h"

namespace nardy {

/// The game is over, or in the two-sided database.
constexpr bool is_tabulated(const Position& position) { return position.is_over() || is_exact_bearoff(position); }

inline Assessment tabulated(const Position& position, Rules rules) {
    if (position.is_over()) return {final_result(position, rules), std::nullopt};
    const auto exact = exact_cubeful_equities(position);
    return {bearoff_probabilities(position), MoneyEquities{exact, exact[0]}};
}

/// What a network's outputs mean under one set of rules.
struct OutputReader {
    Learnt learnt;
    Rules rules;

    [[nodiscard]] Probabilities chances(const Outputs& outputs, const Position& position) const {
        const auto& given = outputs.chances;
        const auto backgammon_share = [&](const Side& loser, float standard, float on_bar) {
            const bool is_in_zone = (loser.occupied & backgammon_zone(rules)) != 0;
            if (position.is_race()) return is_in_zone ? standard : 0;
            if (!rules.backgammon_on_bar_only) return standard;
            if (learnt != Learnt::Chances) return on_bar;
            return is_in_zone ? standard : 0;  // a network that never learnt this rule cannot foresee a late hit
        };

        Probabilities found{.win = given[0]};
        if (position.opponent.count[kOff] == 0) found.win_gammon = found.win * given[1];
        if (position.mover.count[kOff] == 0) found.lose_gammon = (1 - found.win) * given[3];
        found.win_backgammon =
            found.win_gammon * backgammon_share(position.opponent, given[2], given[Outputs::kWinOnBar]);
        found.lose_backgammon =
            found.lose_gammon * backgammon_share(position.mover, given[4], given[Outputs::kLoseOnBar]);
        return found;
    }

    /// In a large bear-off the chances are looked up, but a network may know the cube.
    [[nodiscard]] Assessment assessment(const Outputs& outputs, const Position& position) const {
        const Probabilities found = is_bearoff(position) ? bearoff_probabilities(position) : chances(outputs, position);
        if (learnt == Learnt::Chances) return {found, std::nullopt};
        return {found, money(outputs, found)};
    }

    /// A cube is worth nothing to a player who cannot win, so its gain is held to a multiple of the winning chance. An
    /// `Appraisal` applies the other bounds.
    [[nodiscard]] MoneyEquities money(const Outputs& outputs, const Probabilities& chances) const {
        constexpr float kMostGainPerWin = 2;
        const bool is_scaled = learnt == Learnt::ScaledCube;
        const float scale = is_scaled ? 4 * chances.win * (1 - chances.win) : 1;
        const auto with_gain = [&](float without_cube, float gain) {
            return without_cube + std::clamp(gain, -kMostGainPerWin * (1 - chances.win), kMostGainPerWin * chances.win);
        };
        const auto [centred, ours, theirs, jacoby] = outputs.cube;
        const float cubeless = chances.equity();
        const float gammonless = 2 * chances.win - 1;
        return {{with_gain(cubeless, scale * centred), with_gain(cubeless, scale * ours),
                 with_gain(cubeless, scale * theirs)},
                with_gain(gammonless, is_scaled ? scale * jacoby : cubeless - gammonless + jacoby)};
    }
};

}  // namespace nardy
