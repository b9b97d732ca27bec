#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "base/statistics.h"
#include "board/plays.h"
#include "cube/action.h"

// What an Engine answers. Chances and equities belong to the player on roll. Equities are per unit of the present cube,
// and in a match they are scaled so that a single win is +1 and a single loss -1.
namespace nardy {

/// Probabilities as callers get them. The means of a rollout need more digits than a search's floats have.
struct Chances {
    double win = 0;
    double win_gammon = 0;
    double win_backgammon = 0;
    double lose_gammon = 0;
    double lose_backgammon = 0;

    static Chances of(const Probabilities& found) {
        return {found.win, found.win_gammon, found.win_backgammon, found.lose_gammon, found.lose_backgammon};
    }
};

struct Evaluation {
    Chances chances;
    double equity = 0;
    double cubeless_equity = 0;
    /// This is empty for money.
    std::optional<double> match_winning_chance;
    /// The plies of a search, or a level. For a rollout, it is the plies of its checker play.
    int depth = 0;
};

/// A play, with its value for the player who makes it.
struct HintedPlay : Evaluation {
    Play play{0};
};

/// Its `equity` is that of the right action. If the cube is not available, the other three are equal to it.
struct CubeDecision : Evaluation {
    CubeEquitiesIn<double> equities{};
    CubeAction action;
};

/// What the analysis of a match needs to know of one play.
struct PlayReview {
    /// The best plays and the one that was made, and last the worst one.
    std::vector<HintedPlay> plays;
    /// The opponent's cube action after the play that was made. It is searched, even at a level.
    CubeDecision reply;
};

/// One figure for the mover, and one for the opponent.
template <typename Figure>
using ForBoth = std::pair<Figure, Figure>;

/// What the score and the cube mean for the mover and for the opponent, whatever the checkers.
struct ScoreValues {
    /// A take point is empty for a player who cannot be doubled.
    ForBoth<std::optional<double>> dead_take_points;
    ForBoth<std::optional<double>> live_take_points;
    ForBoth<double> gammon_values{};
    ForBoth<double> backgammon_values{};
    ForBoth<double> doubled_gammon_values{};
};

/// With no trials its means are not numbers, and with fewer than two its errors are infinite.
struct RolloutResult : Evaluation {
    double standard_error = 0;
    /// The standard error of each chance.
    Chances chance_errors;
    std::uint64_t trials = 0;
    /// How many trials had not ended after kLongestTrial turns, and were scored by the evaluator.
    std::uint64_t cut_trials = 0;
};

struct PlayRollout : RolloutResult {
    /// Its equity less that of the best play.
    Estimate difference{};
};

/// Its equity is that of the right action, and its chances are those of no double.
struct CubeRollout : RolloutResult {
    RolloutResult no_double;
    /// Its equity allows for a beaver where that is legal and right.
    RolloutResult double_take;
    double double_pass = 0;
    /// Double/take less no double.
    Estimate difference{};
    /// This is empty with no trials.
    std::optional<CubeAction> action;
};

}  // namespace nardy
